package io.jfabric.core.provider;

import io.jfabric.CompletionLevel;
import io.jfabric.Fabric;
import io.jfabric.FabricException;
import io.jfabric.FabricProvider;
import io.jfabric.Hints;
import io.jfabric.ProviderInfo;
import io.jfabric.Setting;
import io.jfabric.core.CoreFabric;
import io.jfabric.core.CoreInfo;
import io.jfabric.core.spi.Device;
import java.util.List;
import java.util.function.Supplier;

/**
 * A provider with the core's semantics on top. List the subclass as a {@link FabricProvider}
 * service. Any thread may call, several at once.
 */
public abstract class TransportProvider implements FabricProvider {
  private final ProviderInfo info;

  /**
   * Describes the provider.
   *
   * @param name lower case; also what its addresses start with
   * @param description one line for {@code fabric info}
   */
  protected TransportProvider(String name, String description) {
    this(name, description, CompletionLevel.TRANSMIT);
  }

  /**
   * Describes a provider whose sends may promise less by default.
   *
   * @param name lower case; also what its addresses start with
   * @param description one line for {@code fabric info}
   * @param defaultLevel {@link CompletionLevel#INJECT} if one of its links may lack {@link
   *     io.jfabric.core.spi.Link#outlivesSender}, else {@link CompletionLevel#TRANSMIT}
   */
  protected TransportProvider(String name, String description, CompletionLevel defaultLevel) {
    this(name, description, defaultLevel, List.of());
  }

  /**
   * Describes a provider that has settings of its own.
   *
   * @param name lower case; also what its addresses start with
   * @param description one line for {@code fabric info}
   * @param defaultLevel as for the constructor above
   * @param settings made by {@link Setting#of}; opening a fabric checks their values
   */
  protected TransportProvider(
      String name, String description, CompletionLevel defaultLevel, List<Setting<?>> settings) {
    info = new CoreInfo(name, description, defaultLevel, List.copyOf(settings));
  }

  /**
   * Opens what one domain needs. Called on the thread that opens the domain.
   *
   * @throws FabricException if the operating system refuses
   */
  public abstract Device openDevice(Hints hints);

  /**
   * What opens one fabric's devices: {@link #openDevice}, unless a provider must tie them to the
   * thread that opens the fabric, which is the one that calls this.
   */
  protected Supplier<Device> devices(Hints hints) {
    return () -> openDevice(hints);
  }

  @Override
  public final ProviderInfo info() {
    return info;
  }

  @Override
  public final Fabric open(Hints hints) {
    for (Setting<?> setting : info.settings()) {
      var _ = hints.get(setting);
    }
    return new CoreFabric(info, hints, devices(hints));
  }
}
