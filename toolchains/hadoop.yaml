# Hadoop's client jars come with Spark. The local job runner is set up in inside/java/mapred-site.xml.
extends: shared/jvm
install: pargrade-frameworks spark
locate: [bash, "{share}/toolchains/locate/java.sh", hadoop]
run_flags:
  # Most of a run is start-up, which the optimising compiler only makes dearer.
  - -XX:TieredStopAtLevel=1
  - "-Dpargrade.threads={threads}"
allowance: {time: 30s, memory: 384MiB, processes: 128}
empty_program: |
  import java.nio.file.Files;
  import org.apache.hadoop.fs.Path;
  import org.apache.hadoop.mapreduce.Job;
  import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
  import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

  class empty {
      public static void main(String[] words) throws Exception {
          Files.writeString(java.nio.file.Path.of("in"), "a line\n");
          Job job = Job.getInstance();
          FileInputFormat.addInputPath(job, new Path("in"));
          FileOutputFormat.setOutputPath(job, new Path("out"));
          System.exit(job.waitForCompletion(false) ? 0 : 1);
      }
  }
