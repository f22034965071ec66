package io.jfabric.core;

import io.jfabric.Capability;
import io.jfabric.CompletionLevel;
import io.jfabric.EndpointType;
import io.jfabric.ProviderInfo;
import io.jfabric.Setting;
import io.jfabric.core.config.Limits;
import io.jfabric.internal.Buffers;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What every provider offers. The limits are the same everywhere, so that programs are too. */
public record CoreInfo(
    String name,
    String description,
    CompletionLevel defaultCompletionLevel,
    List<Setting<?>> settings)
    implements ProviderInfo {

  @Override
  public Set<Capability> capabilities() {
    return EnumSet.allOf(Capability.class);
  }

  @Override
  public Set<EndpointType> endpointTypes() {
    return EnumSet.allOf(EndpointType.class);
  }

  @Override
  public int maxInjectBytes() {
    return Limits.MAX_INJECT_BYTES;
  }

  @Override
  public long maxMessageBytes() {
    return Long.MAX_VALUE;
  }

  @Override
  public int maxDatagramBytes() {
    return Limits.MAX_DATAGRAM_BYTES;
  }

  @Override
  public int maxBuffers() {
    return Buffers.MAX_PARTS;
  }

  @Override
  public int maxPrivateDataBytes() {
    return Limits.MAX_PRIVATE_DATA_BYTES;
  }
}
