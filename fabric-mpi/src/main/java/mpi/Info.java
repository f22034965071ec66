package mpi;

import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.comm.LocalRank;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Hints, as text keys and values in the order of their setting. Windows and files heed those that
 * they document. Not thread-safe.
 */
@SuppressWarnings("AvoidCommonTypeNames") // The bindings name it so.
public final class Info implements Freeable, Cloneable {
  private final boolean environment;
  private @Nullable Map<String, String> entries;

  /** Creates an info with no keys ({@code MPI_Info_create}). */
  public Info() throws MPIException {
    this(Map.of());
  }

  Info(Map<String, String> entries) {
    this.entries = Collections.synchronizedMap(new LinkedHashMap<>(entries));
    environment = false;
  }

  /** {@link MPI#INFO_ENV} or {@link MPI#INFO_NULL}. */
  Info(boolean environment) {
    this.environment = environment;
  }

  /**
   * Sets a key's value, in place of any earlier one ({@code MPI_Info_set}).
   *
   * @throws MPIException with {@link MPI#ERR_INFO_KEY} unless the key has 1 to {@link
   *     MPI#MAX_INFO_KEY} characters, or {@link MPI#ERR_INFO_VALUE} if the value is null or longer
   *     than {@link MPI#MAX_INFO_VAL}
   */
  public void set(String key, String value) throws MPIException {
    Map<String, String> own = changeable();
    checkKey(key);
    if (value == null || value.length() > MPI.MAX_INFO_VAL) {
      throw Errors.raise(
          MPI.ERR_INFO_VALUE,
          "the value of \""
              + key
              + "\" must be text of at most "
              + MPI.MAX_INFO_VAL
              + " characters");
    }
    own.put(key, value);
  }

  /** Returns a key's value, or null if the key is not set ({@code MPI_Info_get}). */
  public @Nullable String get(String key) throws MPIException {
    checkKey(key);
    return entries().get(key);
  }

  /**
   * Removes a key and its value ({@code MPI_Info_delete}).
   *
   * @throws MPIException with {@link MPI#ERR_INFO_NOKEY} if the key is not set
   */
  public void delete(String key) throws MPIException {
    checkKey(key);
    if (changeable().remove(key) == null) {
      throw Errors.raise(MPI.ERR_INFO_NOKEY, "the info has no key \"" + key + "\"");
    }
  }

  /** Returns the number of keys ({@code MPI_Info_get_nkeys}). */
  public int size() throws MPIException {
    return entries().size();
  }

  /**
   * Returns one of the keys, which are in the order of their first setting ({@code
   * MPI_Info_get_nthkey}).
   *
   * @param i from 0 to one less than {@link #size()}
   */
  public String getKey(int i) throws MPIException {
    List<String> keys = List.copyOf(entries().keySet());
    if (i < 0 || i >= keys.size()) {
      throw Errors.raise(MPI.ERR_ARG, "there is no key " + i + " in an info of " + keys.size());
    }
    return keys.get(i);
  }

  /** Creates an independent info with the same keys and values ({@code MPI_Info_dup}). */
  public Info dup() throws MPIException {
    return new Info(entries());
  }

  /**
   * Duplicates this info as {@link #dup} does ({@code MPI_Info_dup}).
   *
   * @throws IllegalStateException in place of an {@link MPIException}
   */
  @Override
  public Info clone() {
    return MPIException.unchecked(this::dup);
  }

  /** Tells whether this is {@code MPI_INFO_NULL}, as a freed info is. */
  public boolean isNull() {
    return entries == null && !environment;
  }

  /**
   * Frees this info, which becomes null ({@code MPI_Info_free}).
   *
   * @throws MPIException with {@link MPI#ERR_INFO} if it is null already, or {@link MPI#INFO_ENV}
   */
  @Override
  public void free() throws MPIException {
    changeable();
    entries = null;
  }

  /** The hints of an argument, for which null and {@link MPI#INFO_NULL} stand for none. */
  static Map<String, String> entriesOf(@Nullable Info info) {
    return info == null || info.entries == null ? Map.of() : info.entries;
  }

  private Map<String, String> entries() throws MPIException {
    return environment ? environmentOf(LocalRank.current()) : changeable();
  }

  private Map<String, String> changeable() throws MPIException {
    if (entries == null) {
      throw Errors.raise(
          MPI.ERR_INFO,
          environment
              ? "INFO_ENV cannot be changed; dup() it"
              : "the info is null or has been freed");
    }
    return entries;
  }

  private static Map<String, String> environmentOf(LocalRank rank) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("command", "java");
    facts.put("argv", String.join(" ", rank.arguments));
    facts.put("maxprocs", Integer.toString(rank.world.size()));
    facts.put("soft", Integer.toString(rank.world.size()));
    facts.put("host", rank.engine.job().hostName());
    facts.put("arch", System.getProperty("os.arch"));
    facts.put("wdir", System.getProperty("user.dir"));
    facts.put(
        "thread_level",
        "MPI_THREAD_"
            + List.of("SINGLE", "FUNNELED", "SERIALIZED", "MULTIPLE").get(rank.threadLevel));
    return facts;
  }

  private static void checkKey(@Nullable String key) throws MPIException {
    if (key == null || key.isEmpty() || key.length() > MPI.MAX_INFO_KEY) {
      throw Errors.raise(
          MPI.ERR_INFO_KEY,
          "the key \"" + key + "\" must have 1 to " + MPI.MAX_INFO_KEY + " characters");
    }
  }
}
