// Splits with a pattern, which makes a word of the nothing before leading white space.
// expect: wrong_answer
// says: doc3@

    // A document arrives whole, so its words are counted where it lies, without a shuffle.
    static JavaPairRDD<Term, Double> termFrequencies(JavaPairRDD<String, String> corpus) {
        return corpus.flatMapToPair(document -> frequencies(document._1(), document._2()));
    }

    static Iterator<Tuple2<Term, Double>> frequencies(String document, String text) {
        String[] words = text.split("\\s+");
        double length = words.length;
        Map<String, Integer> counts = new HashMap<>();
        for (String word : words) {
            counts.merge(word, 1, Integer::sum);
        }
        List<Tuple2<Term, Double>> terms = new ArrayList<>();
        counts.forEach((word, count) ->
                terms.add(new Tuple2<>(new Term(document, word), Math.log10(1 + count / length))));
        return terms.iterator();
    }

    static JavaPairRDD<String, Double> inverseCorpusFrequencies(
            JavaPairRDD<Term, Double> tf, long documents) {
        return tf.mapToPair(term -> new Tuple2<>(term._1().word(), 1))
                .reduceByKey(Integer::sum)
                .mapValues(containing -> Math.log10((documents + 1.0) / (containing + 1)));
    }

    // The ICF keeps its partitioner through mapValues, so the join moves only the terms.
    static JavaPairRDD<Term, Double> tfIcf(
            JavaPairRDD<Term, Double> tf, JavaPairRDD<String, Double> icf) {
        return tf.mapToPair(term -> new Tuple2<>(term._1().word(), term))
                .join(icf)
                .values()
                .mapToPair(pair -> new Tuple2<>(pair._1()._1(), pair._1()._2() * pair._2()));
    }
