package io.jfabric.launch.rank;

import io.jfabric.internal.Text;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The values that ranks publish. Launchers limit keys and differ on a key that is put twice, so a
 * rank's puts go out together at the barrier, as its next numbered batch: {@code
 * BARRIER,KEY,VALUE,KEY,VALUE...}. A rank's batches are fetched when one of its values is first
 * wanted. Where the launcher cannot tell that a batch is absent, every barrier has one.
 * Thread-safe.
 */
final class Exchange {
  static final int MAX_BATCH_CHARS = 4 << 20;

  private final KeyValueSpace space;
  private final Map<String, String> unpublished = new LinkedHashMap<>();
  private final Map<Integer, Fetched> fetched = new ConcurrentHashMap<>();
  private int batchesPublished;
  private long unpublishedChars;

  Exchange(KeyValueSpace space) {
    this.space = space;
  }

  synchronized void put(String key, String value) {
    String earlier = unpublished.get(key);
    long chars =
        unpublishedChars + charsOf(key, value) - (earlier == null ? 0 : charsOf(key, earlier));
    if (chars > MAX_BATCH_CHARS) {
      throw new IllegalArgumentException(
          "cannot put \""
              + Text.shown(key)
              + "\": this rank would publish "
              + chars
              + " characters at one barrier, URL-encoded, and the limit is "
              + MAX_BATCH_CHARS
              + "; send large data as messages");
    }
    unpublished.put(key, value);
    unpublishedChars = chars;
  }

  private static long charsOf(String key, String value) {
    return 2L + encode(key).length() + encode(value).length();
  }

  /** Sends what was put, to be seen after the barrier with the given number. */
  synchronized void publish(long barrier) {
    if (!unpublished.isEmpty() || !space.answersForAbsentKeys()) {
      StringJoiner batch = new StringJoiner(",").add(Long.toString(barrier));
      unpublished.forEach((key, value) -> batch.add(encode(key)).add(encode(value)));
      space.put(batchKey(space.rank(), batchesPublished++), batch.toString());
      unpublished.clear();
      unpublishedChars = 0;
    }
  }

  @Nullable String find(int owner, String key, long barriersPassed) {
    return fetched.computeIfAbsent(owner, Fetched::new).find(key, barriersPassed);
  }

  static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }

  private static String decode(String text) {
    return URLDecoder.decode(text, StandardCharsets.UTF_8);
  }

  private static String batchKey(int owner, int batch) {
    return "batch-" + owner + "-" + batch;
  }

  private final class Fetched {
    private final int owner;
    private final Map<String, String> values = new HashMap<>();
    private int batches;
    private long upToBarrier;

    Fetched(int owner) {
      this.owner = owner;
    }

    synchronized @Nullable String find(String key, long barriersPassed) {
      while (upToBarrier < barriersPassed) {
        String batch = space.find(owner, batchKey(owner, batches));
        try {
          if (batch == null || !take(batch.split(",", -1), barriersPassed)) {
            upToBarrier = barriersPassed;
          }
        } catch (IllegalArgumentException e) {
          throw Published.foreign(batchKey(owner, batches), String.valueOf(batch));
        }
      }
      return values.get(key);
    }

    /** Returns false if the batch is for a later barrier. */
    private boolean take(String[] words, long barriersPassed) {
      long barrier = Long.parseLong(words[0]);
      if (barrier <= upToBarrier || words.length % 2 == 0) {
        throw new IllegalArgumentException("out of order, or cut short");
      }
      if (barrier > barriersPassed) {
        return false;
      }
      for (int i = 1; i < words.length; i += 2) {
        values.put(decode(words[i]), decode(words[i + 1]));
      }
      upToBarrier = barrier;
      batches++;
      return true;
    }
  }
}
