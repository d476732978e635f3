
    private static Job jobBetween(String from, String to) throws IOException {
        Job job = Job.getInstance();
        job.setJobName(to);
        job.setJarByClass(TfIcf.class);
        job.getConfiguration().setInt("tficf.documents", new File("input").list().length);
        job.setNumReduceTasks(Runtime.getRuntime().availableProcessors());
        job.setInputFormatClass(KeyValueTextInputFormat.class);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(Text.class);
        FileInputFormat.addInputPath(job, new Path(from));
        FileOutputFormat.setOutputPath(job, new Path(to));
        return job;
    }

    private static void runToEnd(Job job) throws Exception {
        if (!job.waitForCompletion(false)) {
            throw new IOException("the job " + job.getJobName() + " failed");
        }
    }

    private static void joinParts(String folder) throws IOException {
        try (OutputStream out = new FileOutputStream("output.txt")) {
            for (File part : new File(folder).listFiles((in, name) -> name.startsWith("part-"))) {
                Files.copy(part.toPath(), out);
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        Job counts = jobBetween("input", "word-count");
        counts.setInputFormatClass(TextInputFormat.class);
        counts.setOutputValueClass(IntWritable.class);
        counts.setMapperClass(WordCountMapper.class);
        counts.setCombinerClass(WordCountReducer.class);
        counts.setReducerClass(WordCountReducer.class);
        runToEnd(counts);

        Job sizes = jobBetween("word-count", "document-size");
        sizes.setMapperClass(DocumentSizeMapper.class);
        sizes.setReducerClass(DocumentSizeReducer.class);
        runToEnd(sizes);

        Job scores = jobBetween("document-size", "tf-icf");
        scores.setMapperClass(TfIcfMapper.class);
        scores.setReducerClass(TfIcfReducer.class);
        runToEnd(scores);
        joinParts("tf-icf");
    }
}
