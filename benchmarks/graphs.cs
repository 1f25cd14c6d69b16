// Graph search: breadth first with a queue, shortest paths with a generic heap, and all pairs on a matrix.
using System;
using System.Collections.Generic;

struct Edge : IComparable<Edge>
{
    public int To, Cost;
    public int CompareTo(Edge other) => Cost.CompareTo(other.Cost);
}

sealed class Heap<T> where T : IComparable<T>
{
    T[] items = new T[16];
    public int Count { get; private set; }

    public void Push(T item)
    {
        if (Count == items.Length) Array.Resize(ref items, Count * 2);
        int i = Count++;
        for (; i > 0 && item.CompareTo(items[(i - 1) / 2]) < 0; i = (i - 1) / 2) items[i] = items[(i - 1) / 2];
        items[i] = item;
    }

    public T Pop()
    {
        T top = items[0], last = items[--Count];
        int i = 0;
        for (int child = 1; child < Count; i = child, child = 2 * i + 1)
        {
            if (child + 1 < Count && items[child + 1].CompareTo(items[child]) < 0) child++;
            if (last.CompareTo(items[child]) <= 0) break;
            items[i] = items[child];
        }
        items[i] = last;
        return top;
    }
}

static class Graphs
{
    static long ShortestPaths(List<Edge>[] graph, int start)
    {
        var costs = new int[graph.Length];
        for (int i = 0; i < costs.Length; i++) costs[i] = int.MaxValue;
        var heap = new Heap<Edge>();
        heap.Push(new Edge { To = start });
        long sum = costs[start] = 0;
        while (heap.Count > 0)
        {
            Edge at = heap.Pop();
            if (at.Cost > costs[at.To]) continue;
            sum += at.Cost;
            foreach (Edge edge in graph[at.To])
                if (at.Cost + edge.Cost < costs[edge.To]) heap.Push(new Edge { To = edge.To, Cost = costs[edge.To] = at.Cost + edge.Cost });
        }
        return sum;
    }

    static int Reach(List<Edge>[] graph, int start)
    {
        var seen = new HashSet<int> { start };
        var queue = new Queue<int>(seen);
        while (queue.Count > 0)
            foreach (Edge edge in graph[queue.Dequeue()])
                if (edge.Cost < 40 && seen.Add(edge.To)) queue.Enqueue(edge.To);
        return seen.Count;
    }

    static long AllPairs(int n, Random random)
    {
        var costs = new int[n, n];
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) costs[i, j] = i == j ? 0 : 1 + random.Next(1000);
        for (int k = 0; k < n; k++)
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++) costs[i, j] = Math.Min(costs[i, j], costs[i, k] + costs[k, j]);
        long sum = 0;
        foreach (int cost in costs) sum += cost;
        return sum;
    }

    static void Main()
    {
        var random = new Random(9);
        var graph = new List<Edge>[50000];
        for (int i = 0; i < graph.Length; i++)
        {
            graph[i] = new List<Edge>();
            for (int j = 0; j < 8; j++) graph[i].Add(new Edge { To = random.Next(graph.Length), Cost = 1 + random.Next(100) });
        }
        long total = 0;
        for (int round = 0; round < 40; round++) total += ShortestPaths(graph, round) + Reach(graph, round) + AllPairs(160, random);
        Console.WriteLine(total);
    }
}
