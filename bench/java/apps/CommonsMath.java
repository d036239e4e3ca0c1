package apps;

import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.apache.commons.math3.ode.FirstOrderDifferentialEquations;
import org.apache.commons.math3.ode.nonstiff.DormandPrince853Integrator;
import org.apache.commons.math3.random.RandomGenerator;
import org.apache.commons.math3.random.Well19937c;
import org.apache.commons.math3.stat.correlation.SpearmansCorrelation;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.apache.commons.math3.transform.DftNormalization;
import org.apache.commons.math3.transform.FastFourierTransformer;
import org.apache.commons.math3.transform.TransformType;
import support.Checksum;
import support.Parallel;
import support.Report;

/** Commons Math: decompositions, an FFT, statistics and an ODE, checked to the last bit. Scale: data sets. */
public final class CommonsMath {
    private static final int ORDER = 32;

    private record Oscillator(double damping) implements FirstOrderDifferentialEquations {
        @Override
        public int getDimension() {
            return 2;
        }

        @Override
        public void computeDerivatives(double time, double[] state, double[] slope) {
            slope[0] = state[1];
            slope[1] = damping * (1 - state[0] * state[0]) * state[1] - state[0];
        }
    }

    public static void main(String[] args) throws Exception {
        Report.result("analyses", Parallel.run(Integer.parseInt(args[0]), seed -> analyse(new Well19937c(seed))));
    }

    private static long analyse(RandomGenerator random) {
        double[] samples = new double[ORDER * ORDER];
        RealMatrix matrix = MatrixUtils.createRealMatrix(ORDER, ORDER);
        for (int i = 0; i < samples.length; i++) {
            samples[i] = random.nextGaussian();
            matrix.setEntry(i / ORDER, i % ORDER, samples[i]);
        }
        double[] state = {1, 0};
        new DormandPrince853Integrator(1e-8, 1, 1e-8, 1e-8)
            .integrate(new Oscillator(1 + random.nextDouble()), 0, state, 10, state);
        DescriptiveStatistics statistics = new DescriptiveStatistics(samples);
        double[] results = {
            state[0],
            new LUDecomposition(matrix).getSolver().getInverse().multiply(matrix.transpose()).getTrace(),
            new SingularValueDecomposition(matrix).getConditionNumber(),
            new FastFourierTransformer(DftNormalization.STANDARD).transform(samples, TransformType.FORWARD)[7].abs(),
            new SpearmansCorrelation().correlation(matrix.getRow(0), matrix.getRow(1)),
            statistics.getPercentile(90),
            statistics.getKurtosis()};
        Checksum checksum = new Checksum();
        for (double result : results) {
            checksum.add(Double.doubleToLongBits(result));
        }
        return checksum.value();
    }
}
