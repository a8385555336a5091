// kind: numeric
// Trains a small network of dense layers by gradient descent, one sample at a time.
public class Perceptron extends Harness {
    static final class Layer {
        final float[][] weights;
        final float[] bias, output, error;
        float[] input;

        Layer(int in, int out, Rng rng) {
            weights = new float[out][in];
            bias = new float[out];
            output = new float[out];
            error = new float[in];
            for (float[] row : weights) for (int i = 0; i < in; i++) row[i] = (float) (rng.nextDouble() - 0.5) * 0.5f;
        }

        float[] forward(float[] x) {
            input = x;
            for (int o = 0; o < output.length; o++) {
                float sum = bias[o];
                for (int i = 0; i < x.length; i++) sum += weights[o][i] * x[i];
                output[o] = sum / (1 + Math.abs(sum));
            }
            return output;
        }

        float[] backward(float[] blame, float rate) {
            java.util.Arrays.fill(error, 0);
            for (int o = 0; o < output.length; o++) {
                float slope = 1 - Math.abs(output[o]), delta = blame[o] * slope * slope;
                bias[o] -= rate * delta;
                for (int i = 0; i < input.length; i++) {
                    error[i] += weights[o][i] * delta;
                    weights[o][i] -= rate * delta * input[i];
                }
            }
            return error;
        }
    }

    @Override long iteration() {
        Rng rng = new Rng(9);
        Layer[] layers = {new Layer(12, 36, rng), new Layer(36, 20, rng), new Layer(20, 3, rng)};
        double loss = 0;
        for (int sample = 0; sample < 10_000; sample++) {
            float[] x = new float[12], blame = new float[3];
            for (int i = 0; i < x.length; i++) x[i] = (float) rng.nextDouble();
            float[] y = x;
            for (Layer layer : layers) y = layer.forward(y);
            for (int o = 0; o < 3; o++) {
                blame[o] = y[o] - (x[o] * x[o + 3] - x[o + 6] / 2);
                loss += blame[o] * blame[o];
            }
            for (int i = layers.length - 1; i >= 0; i--) blame = layers[i].backward(blame, 0.02f);
        }
        return mixDouble(0, loss);
    }

    public static void main(String[] args) throws Exception { new Perceptron().run(args); }
}
