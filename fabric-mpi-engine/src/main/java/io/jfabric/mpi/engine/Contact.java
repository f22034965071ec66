package io.jfabric.mpi.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jfabric.Address;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a process is known outside its job.
 *
 * @param key its job's; null if the user has set one, which then never travels
 */
public record Contact(long job, int rank, @Nullable String key, Address address) {
  private static final String USERS_KEY = "!";
  private static final Pattern FORM = Pattern.compile("([0-9a-f]{16}):(\\d{1,9}):([^:]*):(.+)");

  /** Throws {@link IllegalArgumentException} unless the text is from {@link #text}. */
  public static Contact parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("the text names no process");
    }
    return new Contact(
        HexFormat.fromHexDigitsToLong(parts.group(1)),
        Integer.parseInt(parts.group(2)),
        parts.group(3).equals(USERS_KEY) ? null : URLDecoder.decode(parts.group(3), UTF_8),
        Address.parse(parts.group(4)));
  }

  /** One word, which is a secret. */
  public String text() {
    return String.join(
        ":",
        HexFormat.of().toHexDigits(job),
        Integer.toString(rank),
        key == null ? USERS_KEY : URLEncoder.encode(key, UTF_8),
        address.toString());
  }

  @Override
  public String toString() {
    return "rank " + rank + " at " + address;
  }
}
