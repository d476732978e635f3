import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Usage: PargradeStart FOLDER CLASS [ARGUMENT...]
 *
 * <p>Runs a main class in whatever package the student put it, and ends soon after main throws,
 * even if threads are left waiting.
 */
public final class PargradeStart {
    private static final long GRACE_NANOSECONDS = TimeUnit.MILLISECONDS.toNanos(1500);

    private static String fullName(Path folder, String name) throws IOException {
        if (Files.exists(folder.resolve(name.replace('.', '/') + ".class"))) {
            return name;
        }
        String file = name.substring(name.lastIndexOf('.') + 1) + ".class";
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(path -> path.endsWith(file))
                    .map(path -> folder.relativize(path).toString())
                    .map(path -> path.replaceFirst("\\.class$", "").replace('/', '.'))
                    .sorted()
                    .findFirst()
                    .orElse(name);
        }
    }

    /** Hadoop's runner tells main that a job has failed before it logs why. */
    private static void letThreadsFinish() throws InterruptedException {
        long deadline = System.nanoTime() + GRACE_NANOSECONDS;
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (!thread.isDaemon() && thread != Thread.currentThread()) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            }
        }
    }

    private static void fail(Throwable cause) throws InterruptedException {
        Thread.interrupted();
        letThreadsFinish();
        System.out.flush();
        System.err.print("Exception in thread \"main\" ");
        cause.printStackTrace();
        Runtime.getRuntime().halt(1);
    }

    public static void main(String[] words)
            throws IOException, IllegalAccessException, InterruptedException {
        String name = fullName(Paths.get(words[0]).toRealPath(), words[1]);
        try {
            Method main = Class.forName(name).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) Arrays.copyOfRange(words, 2, words.length));
        } catch (ClassNotFoundException | NoSuchMethodException | NullPointerException absent) {
            System.err.println(
                    "there is no class " + name + " with a public static void main(String[])");
            System.exit(1);
        } catch (InvocationTargetException thrown) {
            fail(thrown.getCause());
        } catch (LinkageError thrown) {
            fail(thrown);
        }
    }
}
