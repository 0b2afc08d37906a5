import cc.mallet.topics.ParallelTopicModel;
import cc.mallet.types.Alphabet;
import cc.mallet.types.FeatureSequence;
import cc.mallet.types.Instance;
import cc.mallet.types.InstanceList;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.logging.Level;

/**
 * Trains MALLET's LDA on the lines of standard input, and prints its trace and peak memory as JSON.
 *
 * <p>Arguments: topics, alpha for each topic, beta, threads, sweeps.
 */
public class MalletLda extends ParallelTopicModel {
    private final StringJoiner trace = new StringJoiner(",", "[", "]");
    private int sweep;
    private double seconds;
    private long samplingSince;

    MalletLda(int topics, double alpha, double beta) {
        super(topics, topics * alpha, beta);
    }

    /** MALLET calls this after every tenth sweep. The clock stops meanwhile. */
    @Override
    public double modelLogLikelihood() {
        seconds += (System.nanoTime() - samplingSince) / 1e9;
        sweep += 10;
        double value = super.modelLogLikelihood();
        trace.add("{\"sweep\":" + sweep + ",\"seconds\":" + seconds + ",\"log_likelihood\":" + value / totalTokens + "}");
        samplingSince = System.nanoTime();
        return value;
    }

    public static void main(String[] args) {
        try {
            train(args);
        } catch (IOException | RuntimeException error) {
            // With threads, MALLET merges too early if a worker is slow to start. Its pool would never end.
            System.err.println("MALLET failed, as it can on several threads when the cores are busy: " + error);
            System.exit(1);
        }
    }

    private static void train(String[] args) throws IOException {
        logger.setLevel(Level.WARNING);
        Alphabet words = new Alphabet();
        InstanceList posts = new InstanceList(words, null);
        new BufferedReader(new InputStreamReader(System.in)).lines().forEach(line -> {
            int[] ids = Arrays.stream(line.split(" ")).mapToInt(words::lookupIndex).toArray();
            posts.add(new Instance(new FeatureSequence(words, ids), null, null, null));
        });

        MalletLda model = new MalletLda(Integer.parseInt(args[0]), Double.parseDouble(args[1]), Double.parseDouble(args[2]));
        model.setRandomSeed(1);
        model.setNumThreads(Integer.parseInt(args[3]));
        model.setNumIterations(Integer.parseInt(args[4]));
        model.setOptimizeInterval(0);
        model.setTopicDisplay(0, 0);
        model.addInstances(posts);
        model.samplingSince = System.nanoTime();
        model.estimate();

        String peak = Files.lines(Path.of("/proc/self/status")).filter(line -> line.startsWith("VmHWM")).findAny().get();
        double megabytes = Long.parseLong(peak.replaceAll("\\D", "")) * 1024 / 1e6;
        System.out.println("{\"trace\":" + model.trace + ",\"peak_megabytes\":" + megabytes + "}");
    }
}
