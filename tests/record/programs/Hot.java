import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/** Computes for a second: between two nudges (wait), until its map names the code (named), or plainly. */
public class Hot {
    static long churn(long x) {
        for (int i = 0; i < 100000; i++) x = x * 31 + i;
        return x;
    }

    public static void main(String[] words) throws Exception {
        long pid = ProcessHandle.current().pid(), x = 1;
        System.out.println(pid + " ready");
        if (words[0].equals("wait")) System.in.read();
        var clock = ManagementFactory.getThreadMXBean();
        while (clock.getCurrentThreadCpuTime() < 1_500_000_000L) x = churn(x);
        var map = Path.of("/tmp/perf-" + pid + ".map");
        for (int tries = 0; words[0].equals("named") && tries < 600; tries++) {
            if (Files.exists(map) && Files.readString(map).contains("Hot.churn")) break;
            Thread.sleep(100);
        }
        System.out.println("done " + x);
        if (words[0].equals("wait")) System.in.read();
    }
}
