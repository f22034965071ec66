import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import mpi.User_function;

/** Counts words with the API of MPJ Express: lines are scattered, and maps reduced, as objects. */
public class WordCount {
  private static final String[] LINES = {
    "one fish two fish", "red fish blue fish", "this one has a little star"
  };

  record Counts(Map<String, Integer> byWord) implements Serializable {}

  static class Merge extends User_function {
    @Override
    public void Call(
        Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type) {
      for (int i = 0; i < count; i++) {
        Map<String, Integer> total = ((Counts[]) inOut)[inOutOffset + i].byWord();
        ((Counts[]) in)
            [inOffset + i].byWord()
            .forEach((word, times) -> total.merge(word, times, Integer::sum));
      }
    }
  }

  public static void main(String[] args) {
    MPI.Init(args);
    int rank = MPI.COMM_WORLD.Rank();
    int size = MPI.COMM_WORLD.Size();
    int[] starts = new int[size];
    int[] counts = new int[size];
    for (int i = 0; i < size; i++) {
      starts[i] = i * LINES.length / size;
      counts[i] = (i + 1) * LINES.length / size - starts[i];
    }
    String[] own = new String[counts[rank]];
    MPI.COMM_WORLD.Scatterv(
        LINES, 0, counts, starts, MPI.OBJECT, own, 0, own.length, MPI.OBJECT, 0);

    Counts[] words = {new Counts(new TreeMap<>())};
    for (String line : own) {
      for (String word : line.split(" ", -1)) {
        words[0].byWord().merge(word, 1, Integer::sum);
      }
    }
    Counts[] total = new Counts[1];
    MPI.COMM_WORLD.Reduce(words, 0, total, 0, 1, MPI.OBJECT, new Op(new Merge(), true), 0);
    if (rank == 0) {
      System.out.println(total[0].byWord());
    }
    MPI.Finalize();
  }
}
