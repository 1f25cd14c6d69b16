// Numbers on grids: a heat stencil, the game of life, an FFT and a knapsack table.
using System;

static class Grids
{
    static void Diffuse(float[][] from, float[][] to)
    {
        for (int y = 1; y < from.Length - 1; y++)
            for (int x = 1; x < from[y].Length - 1; x++)
                to[y][x] = 0.2f * (from[y][x] + from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1]);
    }

    static int Live(byte[] cells, byte[] next, int width)
    {
        int alive = 0;
        for (int y = 1; y < width - 1; y++)
            for (int x = 1; x < width - 1; x++)
            {
                int around = 0;
                for (int dy = -1; dy <= 1; dy++)
                    for (int dx = -1; dx <= 1; dx++) around += cells[(y + dy) * width + x + dx];
                alive += next[y * width + x] = (byte)(around == 3 || around == 4 && cells[y * width + x] == 1 ? 1 : 0);
            }
        return alive;
    }

    static void Transform(double[] re, double[] im)
    {
        for (int half = re.Length / 2; half > 0; half /= 2)
        {
            double stepRe = Math.Cos(Math.PI / half), stepIm = -Math.Sin(Math.PI / half);
            for (int start = 0; start < re.Length; start += 2 * half)
            {
                double turnRe = 1, turnIm = 0;
                for (int i = start; i < start + half; i++)
                {
                    double dRe = re[i] - re[i + half], dIm = im[i] - im[i + half];
                    re[i] += re[i + half];
                    im[i] += im[i + half];
                    re[i + half] = dRe * turnRe - dIm * turnIm;
                    im[i + half] = dRe * turnIm + dIm * turnRe;
                    (turnRe, turnIm) = (turnRe * stepRe - turnIm * stepIm, turnRe * stepIm + turnIm * stepRe);
                }
            }
        }
    }

    static int Knapsack(int capacity, Random random)
    {
        var best = new int[capacity + 1];
        for (int item = 0; item < 200; item++)
        {
            int weight = 10 + random.Next(500), value = random.Next(1000);
            for (int room = capacity; room >= weight; room--)
                if (best[room - weight] + value > best[room]) best[room] = best[room - weight] + value;
        }
        return best[capacity];
    }

    static void Main()
    {
        const int width = 256;
        var random = new Random(6);
        float[][] heat = new float[width][], spare = new float[width][];
        byte[] cells = new byte[width * width], next = new byte[cells.Length];
        for (int i = 0; i < width; i++) { heat[i] = new float[width]; spare[i] = new float[width]; Array.Fill(heat[i], 1 + i % 7); }
        for (int i = 0; i < cells.Length; i++) cells[i] = (byte)random.Next(2);
        double[] re = new double[1 << 14], im = new double[re.Length];
        long total = 0;
        for (int round = 0; round < 250; round++)
        {
            for (int i = 0; i < 6; i++) { Diffuse(heat, spare); Diffuse(spare, heat); }
            total += Live(cells, next, width) + Live(next, cells, width) + Knapsack(8000, random) + (long)(heat[100][100] * 1000);
            for (int pass = 0; pass < 4; pass++)
            {
                for (int i = 0; i < re.Length; i++) { re[i] = cells[i]; im[i] = 0; }
                Transform(re, im);
            }
            total += (long)(re[round] + 0.123);
        }
        Console.WriteLine(total);
    }
}
