    /** From (document, text) to the TF of each distinct word of each document. */
    static JavaPairRDD<Term, Double> termFrequencies(JavaPairRDD<String, String> corpus) {
        // Your code.
        return corpus.mapToPair(document -> new Tuple2<>(new Term(document._1(), "word"), 0.0));
    }

    /** To the ICF of each word of the corpus, which has this many documents. */
    static JavaPairRDD<String, Double> inverseCorpusFrequencies(
            JavaPairRDD<Term, Double> tf, long documents) {
        // Your code.
        return tf.mapToPair(term -> new Tuple2<>(term._1().word(), 0.0));
    }

    /** To the product of the two, for each term. */
    static JavaPairRDD<Term, Double> tfIcf(
            JavaPairRDD<Term, Double> tf, JavaPairRDD<String, Double> icf) {
        // Your code.
        return tf;
    }
