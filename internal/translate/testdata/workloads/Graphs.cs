// Searches over collections, and plain recursion.
using System;
using System.Collections.Generic;
using System.Linq;

static class Graphs
{
    public static long Dijkstra(int rounds)
    {
        var noise = new Noise(1);
        var edges = new List<(int To, int Cost)>[50000];
        for (int i = 0; i < edges.Length; i++)
        {
            edges[i] = [];
            for (int n = 0; n < 6; n++) edges[i].Add((noise.Next(edges.Length), 1 + noise.Next(100)));
        }
        long sum = 0;
        for (int start = 0; start < rounds; start++)
        {
            var distance = new int[edges.Length];
            Array.Fill(distance, int.MaxValue);
            var queue = new PriorityQueue<int, int>();
            queue.Enqueue(start, distance[start] = 0);
            while (queue.TryDequeue(out int node, out int soFar))
            {
                if (soFar > distance[node]) continue;
                foreach (var (to, cost) in edges[node])
                    if (soFar + cost < distance[to]) queue.Enqueue(to, distance[to] = soFar + cost);
            }
            sum += distance.Where(d => d != int.MaxValue).Sum(d => (long)d);
        }
        return sum;
    }

    readonly record struct Cell(int X, int Y)
    {
        public IEnumerable<Cell> Neighbours()
        {
            yield return this with { X = X + 1 };
            yield return this with { X = X - 1 };
            yield return this with { Y = Y + 1 };
            yield return this with { Y = Y - 1 };
        }
    }

    public static long Maze(int rounds)
    {
        const int Size = 400;
        var noise = new Noise(2);
        var passable = new bool[Size, Size];
        for (int x = 1; x < Size - 1; x++)
            for (int y = 1; y < Size - 1; y++) passable[x, y] = noise.Next(4) != 0;
        long sum = 0;
        for (int round = 0; round < rounds; round++)
        {
            var start = new Cell(100 + round, 200);
            var seen = new HashSet<Cell> { start };
            var queue = new Queue<(Cell Cell, int Steps)>([(start, 0)]);
            while (queue.TryDequeue(out var current))
            {
                sum += current.Steps;
                foreach (Cell next in current.Cell.Neighbours())
                    if (passable[next.X, next.Y] && seen.Add(next)) queue.Enqueue((next, current.Steps + 1));
            }
        }
        return sum;
    }
}

static class Recursion
{
    static bool IsSafe(int[] columns, int row, int column)
    {
        for (int earlier = 0; earlier < row; earlier++)
            if (columns[earlier] == column || Math.Abs(columns[earlier] - column) == row - earlier) return false;
        return true;
    }

    static int Place(int[] columns, int row)
    {
        if (row == columns.Length) return 1;
        int solutions = 0;
        for (int column = 0; column < columns.Length; column++)
        {
            if (!IsSafe(columns, row, column)) continue;
            columns[row] = column;
            solutions += Place(columns, row + 1);
        }
        return solutions;
    }

    public static long Queens(int rounds) => Enumerable.Range(0, rounds).Sum(_ => Place(new int[11], 0));

    static int Fib(int n) => n < 2 ? n : Fib(n - 1) + Fib(n - 2);

    public static long Fibonacci(int rounds) => Enumerable.Range(0, rounds).Sum(round => Fib(31 + round % 2));
}
