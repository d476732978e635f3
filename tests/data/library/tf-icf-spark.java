// Another answer: counts by a shuffle of single words, lengths by a join, and products by cogroup.
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

    private static final Pattern WORD = Pattern.compile("[^ \t\r\n]+");

    private static Iterator<String> wordsOf(String text) {
        return WORD.matcher(text).results().map(MatchResult::group).iterator();
    }

    static JavaPairRDD<Term, Double> termFrequencies(JavaPairRDD<String, String> corpus) {
        JavaPairRDD<String, String> words = corpus.flatMapValues(TfIcf::wordsOf);
        JavaPairRDD<String, Integer> lengths = words.aggregateByKey(0, (n, word) -> n + 1, Integer::sum);
        return words.join(lengths, 5)
                .mapToPair(row -> new Tuple2<>(new Term(row._1(), row._2()._1()), 1.0 / row._2()._2()))
                .foldByKey(0.0, Double::sum)
                .mapValues(share -> Math.log1p(share) / Math.log(10));
    }

    static JavaPairRDD<String, Double> inverseCorpusFrequencies(
            JavaPairRDD<Term, Double> tf, long documents) {
        return tf.keys()
                .keyBy(Term::word)
                .aggregateByKey(0, (n, term) -> n + 1, Integer::sum)
                .mapValues(containing -> Math.log10(documents + 1) - Math.log10(containing + 1));
    }

    static JavaPairRDD<Term, Double> tfIcf(
            JavaPairRDD<Term, Double> tf, JavaPairRDD<String, Double> icf) {
        return tf.keyBy(row -> row._1().word())
                .cogroup(icf)
                .values()
                .flatMapToPair(group -> {
                    double weight = group._2().iterator().next();
                    List<Tuple2<Term, Double>> rows = new ArrayList<>();
                    group._1().forEach(row -> rows.add(new Tuple2<>(row._1(), row._2() * weight)));
                    return rows.iterator();
                });
    }
