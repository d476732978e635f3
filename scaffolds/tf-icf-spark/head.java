import java.io.*;
import java.util.*;
import org.apache.spark.api.java.*;
import scala.Tuple2;

public class TfIcf {
    /** A word of one document. It can be a key. */
    record Term(String document, String word) implements Serializable {}

