    public static class WordCountMapper extends Mapper<LongWritable, Text, Text, IntWritable> {
        @Override
        protected void map(LongWritable offset, Text line, Context context)
                throws IOException, InterruptedException {
            // Your code: write ("docK@word", 1) for each word of the line; see documentOf.
        }
    }

    public static class WordCountReducer extends Reducer<Text, IntWritable, Text, IntWritable> {
        @Override
        protected void reduce(Text term, Iterable<IntWritable> counts, Context context)
                throws IOException, InterruptedException {
            // Your code: write ("docK@word", the sum). This is the combiner too.
        }
    }

    public static class DocumentSizeMapper extends Mapper<Text, Text, Text, Text> {
        @Override
        protected void map(Text term, Text count, Context context)
                throws IOException, InterruptedException {
            // Your code: bring the words of one document together.
        }
    }

    public static class DocumentSizeReducer extends Reducer<Text, Text, Text, Text> {
        @Override
        protected void reduce(Text document, Iterable<Text> entries, Context context)
                throws IOException, InterruptedException {
            // Your code: write ("docK@word", "count/length") for each word.
        }
    }

    public static class TfIcfMapper extends Mapper<Text, Text, Text, Text> {
        @Override
        protected void map(Text term, Text fraction, Context context)
                throws IOException, InterruptedException {
            // Your code: bring the documents of one word together.
        }
    }

    public static class TfIcfReducer extends Reducer<Text, Text, Text, Text> {
        @Override
        protected void reduce(Text word, Iterable<Text> entries, Context context)
                throws IOException, InterruptedException {
            // Your code: write ("docK@word", TF-ICF) for each document; see documentCount.
        }
    }
