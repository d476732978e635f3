
    private static void writeOutput(List<Tuple2<Term, Double>> rows) throws IOException {
        try (PrintWriter out = new PrintWriter("output.txt", "UTF-8")) {
            for (Tuple2<Term, Double> row : rows) {
                Term term = row._1();
                out.printf(Locale.ROOT, "%s@%s\t%.16f\n", term.document(), term.word(), row._2());
            }
        }
    }

    public static void main(String[] arguments) throws IOException {
        long documents = new File("input").list().length;
        try (JavaSparkContext spark = new JavaSparkContext()) {
            JavaPairRDD<String, String> corpus =
                    spark.wholeTextFiles("input", spark.defaultParallelism())
                            .mapToPair(file -> new Tuple2<>(new File(file._1()).getName(), file._2()));
            JavaPairRDD<Term, Double> tf = termFrequencies(corpus).cache();
            writeOutput(tfIcf(tf, inverseCorpusFrequencies(tf, documents)).collect());
        }
    }
}
