package io.jfabric.tools.live;

import io.jfabric.internal.live.LiveRank;
import io.jfabric.internal.live.RankTools;
import io.jfabric.internal.live.ToolsProvider;

/** The service by which a rank starts its tools. */
public final class MonitorProvider implements ToolsProvider {
  public MonitorProvider() {}

  @Override
  public RankTools start(LiveRank rank) {
    return Monitor.start(rank);
  }
}
