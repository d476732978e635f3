extends: shared/jvm
install: pargrade-frameworks spark
locate: [bash, "{share}/toolchains/locate/java.sh", spark]
run_flags:
  # Most of a run is start-up, which the optimising compiler only makes dearer.
  - -XX:TieredStopAtLevel=1
  - "-Dspark.master=local[{threads}]"
  - -Dspark.app.name=pargrade
  - -Dspark.driver.host=127.0.0.1
  - -Dspark.ui.enabled=false
  - -Dspark.ui.showConsoleProgress=false
  # What spark-submit would add.
  - --add-opens=java.base/java.io=ALL-UNNAMED
  - --add-opens=java.base/java.lang=ALL-UNNAMED
  - --add-opens=java.base/java.lang.invoke=ALL-UNNAMED
  - --add-opens=java.base/java.lang.reflect=ALL-UNNAMED
  - --add-opens=java.base/java.net=ALL-UNNAMED
  - --add-opens=java.base/java.nio=ALL-UNNAMED
  - --add-opens=java.base/java.util=ALL-UNNAMED
  - --add-opens=java.base/java.util.concurrent=ALL-UNNAMED
  - --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED
  - --add-opens=java.base/jdk.internal.ref=ALL-UNNAMED
  - --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
  - --add-opens=java.base/sun.nio.cs=ALL-UNNAMED
  - --add-opens=java.base/sun.security.action=ALL-UNNAMED
  - --add-opens=java.base/sun.util.calendar=ALL-UNNAMED
  - -Djdk.reflect.useDirectMethodHandle=false
  - -Dio.netty.tryReflectionSetAccessible=true
allowance: {time: 30s, memory: 512MiB, processes: 256}
empty_program: |
  import java.util.List;
  import org.apache.spark.api.java.JavaSparkContext;

  class empty {
      public static void main(String[] words) {
          try (JavaSparkContext spark = new JavaSparkContext()) {
              spark.parallelize(List.of(1, 2)).distinct().count();
          }
      }
  }
