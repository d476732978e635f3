// Keeps the documents' lengths in a static map, which works only while all tasks share a JVM.
// expect: wrong_answer
// says: wrong sharing: .*lengths

    // Words may hold any separator, but document names and numbers hold none. So each field that
    // is no word goes first, and a record is split only at its first separators.
    private static final Map<String, Integer> lengths = new java.util.concurrent.ConcurrentHashMap<>();

    public static class WordCountMapper extends Mapper<LongWritable, Text, Text, IntWritable> {
        private final IntWritable one = new IntWritable(1);

        @Override
        protected void map(LongWritable offset, Text line, Context context)
                throws IOException, InterruptedException {
            String document = documentOf(context);
            StringTokenizer words = new StringTokenizer(line.toString());
            lengths.merge(document, words.countTokens(), Integer::sum);
            while (words.hasMoreTokens()) {
                context.write(new Text(document + "@" + words.nextToken()), one);
            }
        }
    }

    public static class WordCountReducer extends Reducer<Text, IntWritable, Text, IntWritable> {
        @Override
        protected void reduce(Text term, Iterable<IntWritable> counts, Context context)
                throws IOException, InterruptedException {
            int sum = 0;
            for (IntWritable count : counts) {
                sum += count.get();
            }
            context.write(term, new IntWritable(sum));
        }
    }

    public static class DocumentSizeMapper extends Mapper<Text, Text, Text, Text> {
        @Override
        protected void map(Text term, Text count, Context context)
                throws IOException, InterruptedException {
            String[] parts = term.toString().split("@", 2);
            context.write(new Text(parts[0]), new Text(count + "=" + parts[1]));
        }
    }

    public static class DocumentSizeReducer extends Reducer<Text, Text, Text, Text> {
        @Override
        protected void reduce(Text document, Iterable<Text> entries, Context context)
                throws IOException, InterruptedException {
            // Hadoop hands out the values once, and all in the same object.
            List<String[]> words = new ArrayList<>();
            int length = lengths.get(document.toString());
            for (Text entry : entries) {
                String[] parts = entry.toString().split("=", 2);
                words.add(parts);
            }
            for (String[] word : words) {
                context.write(new Text(document + "@" + word[1]), new Text(word[0] + "/" + length));
            }
        }
    }

    public static class TfIcfMapper extends Mapper<Text, Text, Text, Text> {
        @Override
        protected void map(Text term, Text fraction, Context context)
                throws IOException, InterruptedException {
            String[] parts = term.toString().split("@", 2);
            context.write(new Text(parts[1]), new Text(parts[0] + "/" + fraction));
        }
    }

    public static class TfIcfReducer extends Reducer<Text, Text, Text, Text> {
        @Override
        protected void reduce(Text word, Iterable<Text> entries, Context context)
                throws IOException, InterruptedException {
            List<String[]> documents = new ArrayList<>();
            for (Text entry : entries) {
                documents.add(entry.toString().split("/"));
            }
            double icf = Math.log10((documentCount(context) + 1.0) / (documents.size() + 1));
            for (String[] entry : documents) {
                double tf = Math.log10(1 + Double.parseDouble(entry[1]) / Integer.parseInt(entry[2]));
                String value = String.format(Locale.ROOT, "%.16f", tf * icf);
                context.write(new Text(entry[0] + "@" + word), new Text(value));
            }
        }
    }
