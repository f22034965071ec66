package io.jfabric.mpi.file;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Runs of bytes in a file, in the order of their data. They are kept as groups of equal runs at a
 * stride, so that a regular pattern takes the same room however fine it is.
 */
final class Runs {
  /** A group is its first offset, the length of a run, the stride, and the number of runs. */
  static final int GROUP_WORDS = 4;

  private long[] words;
  private int groups;

  Runs() {
    words = new long[GROUP_WORDS];
  }

  /** Runs as {@link #words} gave them. */
  Runs(long[] words) {
    this.words = words;
    groups = words.length / GROUP_WORDS;
  }

  long[] words() {
    return Arrays.copyOf(words, groups * GROUP_WORDS);
  }

  int groups() {
    return groups;
  }

  long start(int group) {
    return words[group * GROUP_WORDS];
  }

  long length(int group) {
    return words[group * GROUP_WORDS + 1];
  }

  /** Not less than the length. */
  long stride(int group) {
    return words[group * GROUP_WORDS + 2];
  }

  long count(int group) {
    return words[group * GROUP_WORDS + 3];
  }

  long end(int group) {
    return start(group) + (count(group) - 1) * stride(group) + length(group);
  }

  long runCount() {
    return IntStream.range(0, groups).mapToLong(this::count).sum();
  }

  /** Appends a run, as part of the last run or group if it continues that. */
  void add(long start, long length) {
    int last = groups - 1;
    int at = last * GROUP_WORDS;
    if (groups > 0 && count(last) == 1 && start == end(last)) {
      words[at + 1] += length;
      words[at + 2] = length(last);
    } else if (groups > 0 && length == length(last) && count(last) == 1 && start > end(last)) {
      words[at + 2] = start - start(last);
      words[at + 3] = 2;
    } else if (groups > 0
        && length == length(last)
        && start == start(last) + count(last) * stride(last)) {
      words[at + 3]++;
    } else {
      append(start, length, length, 1);
    }
  }

  /** Appends the bytes from one position up to another in the data of an endless group. */
  void addPart(long start, long length, long stride, long from, long to) {
    if (stride == length) {
      add(start + from, to - from);
      return;
    }
    long head = Math.min(to - from, Math.floorMod(-from, length));
    if (head > 0) {
      add(start + from / length * stride + from % length, head);
    }
    long first = (from + head) / length;
    long whole = (to - from - head) / length;
    if (whole == 1) {
      add(start + first * stride, length);
    } else if (whole > 1) {
      append(start + first * stride, length, stride, whole);
    }
    long tail = (to - from - head) % length;
    if (tail > 0) {
      add(start + (first + whole) * stride, tail);
    }
  }

  private void append(long start, long length, long stride, long count) {
    int at = groups++ * GROUP_WORDS;
    if (at == words.length) {
      words = Arrays.copyOf(words, 2 * at);
    }
    words[at] = start;
    words[at + 1] = length;
    words[at + 2] = stride;
    words[at + 3] = count;
  }
}
