package io.jfabric.launch;

import io.jfabric.internal.HostName;
import io.jfabric.internal.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The hosts that a user named, and which ranks go where. */
public final class HostList {
  /** What {@link #place} calls the launcher's own host, which needs no remote shell. */
  static final String THIS_HOST = "localhost";

  private static final int MAX_FILE_BYTES = 1 << 20;
  private static final int UNSTATED = -1;
  private static final String FORMS = "write NAME, NAME:SLOTS or NAME slots=SLOTS";

  /** Open MPI's upper limit of a host's slots, which only matters when it oversubscribes. */
  private static final String IGNORED_FIELD = "(?i)max[_-]slots=\\d+";

  /** A name or an IPv6 address in brackets, either with slots; or a bare IPv6 address. */
  private static final Pattern HOST =
      Pattern.compile(
          "((?:\\w[\\w.-]*@)?\\w[\\w.-]*)(?::([^:]*))?|\\[([\\w:%.]+)](?::(.*))?|(\\w*:\\w*:[\\w:%.]*)");

  private final List<Entry> entries;

  private record Entry(String host, int slots) {}

  private HostList(List<Entry> entries, String source) {
    if (entries.isEmpty()) {
      throw new IllegalArgumentException(source + " names no host: " + FORMS);
    }
    this.entries = entries;
  }

  /** Reads {@code a:4,b:4}. */
  public static HostList parse(String commaSeparated) {
    List<Entry> entries = new ArrayList<>();
    for (String item : commaSeparated.split(",", -1)) {
      if (!item.isBlank()) {
        entries.add(entry(item.strip(), "the list of hosts"));
      }
    }
    return new HostList(entries, "the list of hosts");
  }

  /** Reads a host file of Open MPI, MPICH or MPJ Express. */
  public static HostList read(Path file) throws IOException {
    byte[] bytes = Text.readBytes(file, MAX_FILE_BYTES, "a host file");
    List<String> lines =
        new String(bytes, StandardCharsets.UTF_8).replaceFirst("^\uFEFF", "").lines().toList();
    List<Entry> entries = new ArrayList<>();
    for (int number = 1; number <= lines.size(); number++) {
      String line = lines.get(number - 1).replaceFirst("(?s)#.*", "").strip();
      if (!line.isEmpty()) {
        entries.add(entry(line, file + ", line " + number));
      }
    }
    return new HostList(entries, file.toString());
  }

  /**
   * Gives each host its ranks, in blocks and in the list's order. Hosts without a number of slots
   * share the ranks that the others leave. A host that is named twice gets both shares.
   */
  Map<String, List<Integer>> place(int size) {
    long stated = entries.stream().mapToLong(entry -> Math.max(0, entry.slots())).sum();
    long open = entries.stream().filter(entry -> entry.slots() == UNSTATED).count();
    long spare = Math.max(0, size - stated);
    if (spare > 0 && open == 0) {
      throw new IllegalArgumentException(
          "cannot run "
              + size
              + " ranks: the hosts have "
              + stated
              + " slots; ask for fewer ranks, or give more slots");
    }
    Map<String, List<Integer>> ranksByHost = new LinkedHashMap<>();
    int rank = 0;
    for (Entry entry : entries) {
      long share = entry.slots();
      if (share == UNSTATED) {
        share = Math.ceilDiv(spare, open--);
        spare -= share;
      }
      for (; share > 0 && rank < size; share--) {
        ranksByHost.computeIfAbsent(entry.host(), _ -> new ArrayList<>()).add(rank++);
      }
    }
    return ranksByHost;
  }

  private static Entry entry(String text, String where) {
    String[] words = text.replaceAll("\\s*=\\s*", "=").split("\\s+", -1);
    Matcher parts = HOST.matcher(words[0]);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          where + ": \"" + Text.shown(words[0]) + "\" is no host; " + FORMS);
    }
    int form = parts.group(1) != null ? 1 : parts.group(3) != null ? 3 : 5;
    String slots = form == 5 ? null : parts.group(form + 1);
    for (String word : List.of(words).subList(1, words.length)) {
      if (slots == null && word.matches("(?i)(slots|cpu)=.*")) {
        slots = word.substring(word.indexOf('=') + 1);
      } else if (!word.matches(IGNORED_FIELD)) {
        throw new IllegalArgumentException(
            where + ": cannot use \"" + Text.shown(word) + "\"; " + FORMS);
      }
    }
    if (slots != null && !slots.matches("\\d{1,9}")) {
      throw new IllegalArgumentException(
          where + ": \"" + Text.shown(slots) + "\" is no number of slots; " + FORMS);
    }
    String name = parts.group(form);
    boolean isOwn =
        name.equalsIgnoreCase(THIS_HOST) || name.equalsIgnoreCase(HostName.ofThisHost());
    return new Entry(isOwn ? THIS_HOST : name, slots == null ? UNSTATED : Integer.parseInt(slots));
  }
}
