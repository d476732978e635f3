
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

    /** What the static maps and collections of a class and of those inside it hold, by name. */
    private static Map<String, String> staticContents(Class<?> owner) throws IllegalAccessException {
        Map<String, String> contents = new TreeMap<>();
        for (java.lang.reflect.Field field : owner.getDeclaredFields()) {
            if (java.lang.reflect.Modifier.isStatic(field.getModifiers())) {
                Object value = field.get(null);
                if (value instanceof Map || value instanceof Collection) {
                    contents.put(owner.getSimpleName() + "." + field.getName(), value.toString());
                }
            }
        }
        for (Class<?> inner : owner.getDeclaredClasses()) {
            contents.putAll(staticContents(inner));
        }
        return contents;
    }

    public static void main(String[] arguments) throws Exception {
        Map<String, String> before = staticContents(TfIcf.class);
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

        // Tasks share one JVM here, which would hide what fails on a cluster.
        staticContents(TfIcf.class).forEach((name, contents) -> {
            if (!contents.equals(before.get(name))) {
                System.out.println("wrong sharing: static " + name + " changed");
            }
        });
    }
}
