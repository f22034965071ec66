package io.jfabric.launch.pmi;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The launcher's key-value space, with long values split. Values hold no space and no '='. */
final class PmiStore {
  /** Slurm takes a whole request in one read of 1,024 bytes. */
  private static final int MAX_PIECE_CHARS = 512;

  /** More than a batch, or a list of ranks, ever takes. */
  private static final int MAX_VALUE_CHARS = 8 << 20;

  private static final int MIN_VALUE_CHARS = 16;
  private static final char MORE = '+';
  private static final char LAST = '.';

  private final PmiClient client;
  private final String space;
  private final int pieceChars;

  PmiStore(PmiClient client) {
    this.client = client;
    PmiMessage limits = client.call("cmd=get_maxes", "maxes").expectSuccess();
    int valueChars = limits.number("vallen_max");
    if (valueChars < MIN_VALUE_CHARS) {
      throw limits.malformed("a vallen_max of " + MIN_VALUE_CHARS + " or more");
    }
    // The limit counts our mark and C's terminator.
    pieceChars = Math.min(MAX_PIECE_CHARS, valueChars - 2);
    space = client.call("cmd=get_my_kvsname", "my_kvsname").expectSuccess().text("kvsname");
  }

  /**
   * Each key may be put once. The first piece goes last, so that a value shows whole or not at all.
   */
  void put(String key, String value) {
    int lastPiece = Math.max(0, value.length() - 1) / pieceChars;
    for (int piece = lastPiece; piece >= 0; piece--) {
      int start = piece * pieceChars;
      String text =
          piece == lastPiece
              ? LAST + value.substring(start)
              : MORE + value.substring(start, start + pieceChars);
      client.call("cmd=put " + fields(key, piece) + " value=" + text, "put_result").expectSuccess();
    }
  }

  @Nullable String find(String key) {
    StringBuilder value = new StringBuilder();
    for (int piece = 0; ; piece++) {
      PmiMessage reply = client.call("cmd=get " + fields(key, piece), "get_result");
      if (!reply.succeeded()) {
        return null;
      }
      String text = reply.text("value");
      if (text.isEmpty()
          || (text.charAt(0) != LAST
              && (text.charAt(0) != MORE || text.length() < MIN_VALUE_CHARS - 1))) {
        throw reply.malformed("a value of ours");
      }
      value.append(text, 1, text.length());
      if (text.charAt(0) == LAST) {
        return value.toString();
      }
      if (value.length() > MAX_VALUE_CHARS) {
        throw reply.malformed("the end of a value within " + MAX_VALUE_CHARS + " characters");
      }
    }
  }

  private String fields(String key, int piece) {
    return "kvsname=" + space + " key=" + nameOf(key, piece);
  }

  /** A value of one piece, as the launcher finds it among what the ranks have put. */
  static Optional<String> shortValueIn(Map<String, String> stored, String key) {
    return Optional.ofNullable(stored.get(nameOf(key, 0)))
        .filter(text -> text.indexOf(LAST) == 0)
        .map(text -> text.substring(1));
  }

  private static String nameOf(String key, int piece) {
    return "jfabric1-" + key + "-" + piece;
  }
}
