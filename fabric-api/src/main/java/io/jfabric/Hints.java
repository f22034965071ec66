package io.jfabric;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an application needs from a provider (the hints of {@code fi_getinfo}). Immutable. */
public final class Hints {
  private final @Nullable String provider;
  private final Set<Capability> capabilities;
  private final Set<Ordering> ordering;
  private final EndpointType endpointType;
  private final Threading threading;
  private final Progress progress;
  private final Map<Setting<?>, Object> settings;

  private Hints(Builder builder) {
    provider = builder.provider;
    EnumSet<Capability> asked = builder.capabilities.clone();
    if (asked.isEmpty()) {
      asked.addAll(List.of(Capability.MESSAGE, Capability.TAGGED));
    }
    if (asked.contains(Capability.SOURCE_ERROR)) {
      asked.add(Capability.SOURCE);
    }
    capabilities = Collections.unmodifiableSet(asked);
    ordering = Collections.unmodifiableSet(builder.ordering.clone());
    endpointType = builder.endpointType;
    threading = builder.threading;
    progress = builder.progress;
    settings = Map.copyOf(builder.settings);
  }

  /** A builder with the defaults: reliable, thread-safe endpoints with manual progress. */
  public static Builder builder() {
    return new Builder();
  }

  /** A builder that starts from these hints. */
  public Builder toBuilder() {
    Builder builder = new Builder();
    builder.provider = provider;
    builder.capabilities.addAll(capabilities);
    builder.ordering.addAll(ordering);
    builder.settings.putAll(settings);
    return builder.endpointType(endpointType).threading(threading).progress(progress);
  }

  /** The provider that was named, in lower case. */
  public Optional<String> provider() {
    return Optional.ofNullable(provider);
  }

  /** The capabilities asked for; untagged and tagged messages if none were. */
  public Set<Capability> capabilities() {
    return capabilities;
  }

  /** The orders asked for, always with {@link Ordering#SEND_AFTER_SEND}. */
  public Set<Ordering> ordering() {
    return ordering;
  }

  /** The kind of endpoint asked for; {@link EndpointType#RELIABLE} by default. */
  public EndpointType endpointType() {
    return endpointType;
  }

  /** The threading model asked for; {@link Threading#SAFE} by default. */
  public Threading threading() {
    return threading;
  }

  /** The progress model asked for; {@link Progress#MANUAL} by default. */
  public Progress progress() {
    return progress;
  }

  /**
   * The value of a setting: from the builder, the system property, the environment or the default.
   *
   * @throws IllegalArgumentException if the property or variable holds no valid value
   */
  @SuppressWarnings("unchecked") // Builder.set pairs each setting with a value of its type.
  public <T> T get(Setting<T> setting) {
    Object value = settings.get(setting);
    return value == null ? setting.fromEnvironment() : (T) value;
  }

  @Override
  public String toString() {
    return (provider == null ? "any provider" : provider)
        + ", "
        + endpointType
        + " endpoints with "
        + capabilities
        + ", "
        + threading
        + " threading, "
        + progress
        + " progress";
  }

  /** Builds {@link Hints}. Not thread-safe. */
  public static final class Builder {
    private @Nullable String provider;
    private final EnumSet<Capability> capabilities = EnumSet.noneOf(Capability.class);
    private final EnumSet<Ordering> ordering = EnumSet.of(Ordering.SEND_AFTER_SEND);
    private EndpointType endpointType = EndpointType.RELIABLE;
    private Threading threading = Threading.SAFE;
    private Progress progress = Progress.MANUAL;
    private final Map<Setting<?>, Object> settings = new HashMap<>();

    private Builder() {}

    /** Names the provider, in any case. */
    public Builder provider(String name) {
      provider = requireNonNull(name, "name").strip().toLowerCase(Locale.ROOT);
      return this;
    }

    /** Adds capabilities. Untagged and tagged messages are the default only while none is added. */
    public Builder capabilities(Capability... more) {
      capabilities.addAll(List.of(more));
      return this;
    }

    /** Adds promises of order. Each can hold an operation back, so ask only for those needed. */
    public Builder ordering(Ordering... more) {
      ordering.addAll(List.of(more));
      return this;
    }

    /** Chooses the kind of endpoint; {@link EndpointType#RELIABLE} by default. */
    public Builder endpointType(EndpointType type) {
      endpointType = requireNonNull(type, "type");
      return this;
    }

    /** Chooses who serialises calls; {@link Threading#SAFE} by default. */
    public Builder threading(Threading threading) {
      this.threading = requireNonNull(threading, "threading");
      return this;
    }

    /**
     * Chooses what moves operations forward; {@link Progress#MANUAL} by default. {@link
     * Progress#AUTO} needs {@link Threading#SAFE}.
     */
    public Builder progress(Progress progress) {
      this.progress = requireNonNull(progress, "progress");
      return this;
    }

    /**
     * Fixes a setting, whatever the properties and the environment say.
     *
     * @throws IllegalArgumentException if the value is out of the setting's range
     */
    public <T> Builder set(Setting<T> setting, T value) {
      settings.put(setting, setting.checked(value));
      return this;
    }

    /** As {@link #set(Setting, Object)}, so that a number needs no {@code L}. */
    public Builder set(Setting<Long> setting, long value) {
      return this.<Long>set(setting, Long.valueOf(value));
    }

    /**
     * Makes the hints.
     *
     * @throws IllegalArgumentException for automatic progress under {@link Threading#DOMAIN}
     */
    public Hints build() {
      if (threading == Threading.DOMAIN && progress == Progress.AUTO) {
        throw new IllegalArgumentException(
            "Progress.AUTO runs a thread of its own, which Threading.DOMAIN does not allow; ask for Threading.SAFE or Progress.MANUAL");
      }
      return new Hints(this);
    }
  }
}
