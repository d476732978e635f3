sources: [.java]
install: apt install default-jdk-headless
locate: [bash, "{share}/toolchains/locate/java.sh"]
# Left alone, a JVM sizes its heap and its threads by the machine, and not by the sandbox.
compiler: [javac, -J-Xmx1g, -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, -J-XX:-UsePerfData]
flags: [-encoding, UTF-8, -proc:none, -d, ., -cp, "./*:{class_path}"]
run: [java, "{run_flags}", -cp, "{lent}/java:{program}:{program}/*:{class_path}",
      PargradeStart, "{program}", "{main_class}"]
run_flags:
  - "-Xmx{memory_mib}m"
  - "-Xss{stack_kib}k"
  - "-XX:ActiveProcessorCount={threads}"
  - -XX:+UseSerialGC
  - -XX:-UsePerfData
  # An exception that is thrown often would otherwise lose its line.
  - -XX:-OmitStackTraceInFastThrow
  - -ea
  - -Dfile.encoding=UTF-8
  - -Dstdout.encoding=UTF-8
  - -Dstderr.encoding=UTF-8
  - -Djava.awt.headless=true
  - -Djava.net.preferIPv4Stack=true
empty_program: "class empty { public static void main(String[] words) {} }"
allowance: {time: 2s, memory: 256MiB, processes: 32}
lost_peer: [java.net.SocketException, java.net.ConnectException]
out_of_memory: ["OutOfMemoryError: Java heap space", "OutOfMemoryError: GC overhead"]
parts:
  java:
    sources: [java]
    steps:
      - [javac, -J-Xmx256m, -J-XX:+UseSerialGC, -d, out, java/PargradeStart.java]
      - [cp, java/log4j2.properties, java/mapred-site.xml, out/]
