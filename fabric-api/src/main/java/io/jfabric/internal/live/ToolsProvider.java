package io.jfabric.internal.live;

/** The service that fabric-tools provides. */
public interface ToolsProvider {
  /** The rank has joined its job. */
  RankTools start(LiveRank rank);
}
