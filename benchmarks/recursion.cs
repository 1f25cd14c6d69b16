// Calls and small searches: Fibonacci, queens, quicksort, merge sort and an edit distance.
using System;

static class Recursion
{
    static int Fibonacci(int n) => n < 2 ? n : Fibonacci(n - 1) + Fibonacci(n - 2);

    static int Queens(int row, bool[] columns, bool[] rising, bool[] falling)
    {
        int n = columns.Length, count = 0;
        if (row == n) return 1;
        for (int column = 0; column < n; column++)
        {
            if (columns[column] || rising[row + column] || falling[row - column + n]) continue;
            columns[column] = rising[row + column] = falling[row - column + n] = true;
            count += Queens(row + 1, columns, rising, falling);
            columns[column] = rising[row + column] = falling[row - column + n] = false;
        }
        return count;
    }

    static void Quicksort(int[] a, int low, int high)
    {
        if (low >= high) return;
        int pivot = a[(low + high) / 2], i = low, j = high;
        while (i <= j)
        {
            while (a[i] < pivot) i++;
            while (a[j] > pivot) j--;
            if (i <= j) { int t = a[i]; a[i++] = a[j]; a[j--] = t; }
        }
        Quicksort(a, low, j);
        Quicksort(a, i, high);
    }

    static void MergeSort(int[] a, int[] spare, int low, int high)
    {
        if (high - low < 2) return;
        int middle = (low + high) / 2, i = low, j = middle, k = low;
        MergeSort(a, spare, low, middle);
        MergeSort(a, spare, middle, high);
        while (i < middle && j < high) spare[k++] = a[i] <= a[j] ? a[i++] : a[j++];
        while (i < middle) spare[k++] = a[i++];
        for (int n = low; n < k; n++) a[n] = spare[n];
    }

    static int Distance(string a, string b)
    {
        var d = new int[a.Length + 1, b.Length + 1];
        for (int i = 0; i <= a.Length; i++)
            for (int j = 0; j <= b.Length; j++)
                d[i, j] = i == 0 || j == 0 ? i + j
                    : Math.Min(Math.Min(d[i - 1, j], d[i, j - 1]) + 1, d[i - 1, j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1));
        return d[a.Length, b.Length];
    }

    static void Main()
    {
        var random = new Random(4);
        long total = Fibonacci(41) + Queens(0, new bool[12], new bool[24], new bool[24]);
        int[] a = new int[400000], b = new int[a.Length];
        for (int round = 0; round < 5; round++)
        {
            for (int i = 0; i < a.Length; i++) a[i] = b[i] = random.Next();
            Quicksort(a, 0, a.Length - 1);
            MergeSort(b, new int[b.Length], 0, b.Length);
            total += a[round * 1000] + b[round * 777];
            for (int i = 0; i < 10; i++) total += Distance(string.Join("", a[(i * 100)..(i * 100 + 150)]), string.Join("", b[^150..]));
        }
        Console.WriteLine(total);
    }
}
