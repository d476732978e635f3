import java.io.*;
import java.nio.file.Files;
import java.util.*;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

public class TfIcf {
    /** The name of the document that a mapper of the first job reads, such as "doc3". */
    static String documentOf(MapContext<?, ?, ?, ?> context) {
        return ((FileSplit) context.getInputSplit()).getPath().getName();
    }

    /** N, in any job. */
    static int documentCount(JobContext context) {
        return context.getConfiguration().getInt("tficf.documents", 0);
    }

