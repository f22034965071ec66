package io.jfabric;

import static java.util.Objects.requireNonNull;

import io.jfabric.internal.Text;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where an endpoint can be reached ({@code fi_getname}). An immutable value to pass to peers by its
 * text or its bytes; only the provider that made it knows what it means.
 */
public final class Address {
  /** The greatest length of an address, as text and as bytes. */
  public static final int MAX_LENGTH = 512;

  private static final Pattern FORM = Pattern.compile("[a-z][a-z0-9-]*://[!-~]+");

  private final String text;

  private Address(String text) {
    this.text = text;
  }

  /**
   * Reads what {@link #toString()} gave. White space around it is ignored.
   *
   * @throws IllegalArgumentException if the text is no address
   */
  public static Address parse(String text) {
    String stripped = Text.withoutMark(requireNonNull(text, "text")).strip();
    if (stripped.length() > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "an address has at most "
              + MAX_LENGTH
              + " characters, but this one has "
              + stripped.length()
              + "; pass the text of Endpoint.address() unchanged");
    }
    if (!FORM.matcher(stripped).matches()) {
      throw new IllegalArgumentException(
          "malformed address \""
              + Text.shown(stripped)
              + "\": expected PROVIDER://PLACE in printable ASCII; pass the text of Endpoint.address() unchanged");
    }
    return new Address(stripped);
  }

  /**
   * Reads what {@link #toBytes()} gave.
   *
   * @throws IllegalArgumentException if the bytes are no address
   */
  public static Address fromBytes(byte[] bytes) {
    return parse(new String(requireNonNull(bytes, "bytes"), StandardCharsets.UTF_8));
  }

  /** The name of the provider that this address belongs to. */
  public String provider() {
    return text.substring(0, text.indexOf(':'));
  }

  /** The byte form, in a new array. */
  public byte[] toBytes() {
    return text.getBytes(StandardCharsets.US_ASCII);
  }

  /** The text form: printable ASCII without spaces ({@code fi_av_straddr}). */
  @Override
  public String toString() {
    return text;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Address that && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }
}
