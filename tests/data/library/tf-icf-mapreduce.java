// Another answer: the first mapper adds up its counts and writes them in cleanup, the last mapper
// computes TF, and the values are written by Double.toString.
import java.util.regex.Pattern;

    private static final Pattern WORD = Pattern.compile("[^ \t\r\n]+");

    private static List<String[]> splitAll(Iterable<Text> entries) {
        List<String[]> all = new ArrayList<>();
        entries.forEach(entry -> all.add(entry.toString().split(" ")));
        return all;
    }

    public static class WordCountMapper extends Mapper<LongWritable, Text, Text, IntWritable> {
        private final Map<String, Integer> counts = new HashMap<>();

        @Override
        protected void map(LongWritable offset, Text line, Context context) {
            WORD.matcher(line.toString()).results().forEach(word -> counts.merge(word.group(), 1, Integer::sum));
        }

        @Override
        protected void cleanup(Context context) throws IOException, InterruptedException {
            for (Map.Entry<String, Integer> count : counts.entrySet()) {
                context.write(new Text(documentOf(context) + "@" + count.getKey()), new IntWritable(count.getValue()));
            }
        }
    }

    public static class WordCountReducer extends org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer<Text> {}

    public static class DocumentSizeMapper extends Mapper<Text, Text, Text, Text> {
        @Override
        protected void map(Text term, Text count, Context context)
                throws IOException, InterruptedException {
            context.write(new Text(term.toString().split("@", 2)[0]), new Text(term + " " + count));
        }
    }

    public static class DocumentSizeReducer extends Reducer<Text, Text, Text, Text> {
        @Override
        protected void reduce(Text document, Iterable<Text> entries, Context context)
                throws IOException, InterruptedException {
            List<String[]> terms = splitAll(entries);
            long length = terms.stream().mapToLong(term -> Long.parseLong(term[1])).sum();
            for (String[] term : terms) {
                context.write(new Text(term[0]), new Text(term[1] + "/" + length));
            }
        }
    }

    public static class TfIcfMapper extends Mapper<Text, Text, Text, Text> {
        @Override
        protected void map(Text term, Text fraction, Context context)
                throws IOException, InterruptedException {
            String[] parts = fraction.toString().split("/");
            double tf = Math.log1p(Double.parseDouble(parts[0]) / Double.parseDouble(parts[1])) / Math.log(10);
            context.write(new Text(term.toString().split("@", 2)[1]), new Text(term + " " + tf));
        }
    }

    public static class TfIcfReducer extends Reducer<Text, Text, Text, Text> {
        @Override
        protected void reduce(Text word, Iterable<Text> entries, Context context)
                throws IOException, InterruptedException {
            List<String[]> terms = splitAll(entries);
            double icf = -Math.log10((terms.size() + 1.0) / (documentCount(context) + 1));
            for (String[] term : terms) {
                context.write(new Text(term[0]), new Text(Double.toString(Double.parseDouble(term[1]) * icf)));
            }
        }
    }
