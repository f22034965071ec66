package io.jfabric.mpi.dynamic;

import io.jfabric.mpi.engine.Contact;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says where a port is, and lets whoever has it into its owner's job. */
record PortName(int number, Contact owner) {
  private static final String PREFIX = "jfabric-port:";
  private static final Pattern FORM = Pattern.compile(PREFIX + "(\\d{1,9}):(.+)");

  /** Allows the blanks and zeros that a file or a fixed buffer leaves round a name. */
  static PortName parse(String text) {
    Matcher parts = FORM.matcher(text.replace("\ufeff", "").trim());
    if (!parts.matches()) {
      throw new IllegalArgumentException("the text is not of the form " + PREFIX + "NUMBER:...");
    }
    return new PortName(Integer.parseInt(parts.group(1)), Contact.parse(parts.group(2)));
  }

  String text() {
    return PREFIX + number + ":" + owner.text();
  }

  /** Without the key. */
  @Override
  public String toString() {
    return "port " + number + " of " + owner;
  }
}
