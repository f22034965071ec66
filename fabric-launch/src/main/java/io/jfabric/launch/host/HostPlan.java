package io.jfabric.launch.host;

import java.util.List;
import java.util.Map;

/**
 * One host's part of a job.
 *
 * @param ranks the host's ranks, ascending
 * @param size the number of ranks in the whole job
 * @param coresPerRank how many cores to reserve for each rank and pin it to, or 0 for none
 * @param prefixed whether each line of output starts with its rank
 * @param environment variables to add to the host's own
 */
public record HostPlan(
    RankCommand command,
    List<Integer> ranks,
    int size,
    int coresPerRank,
    boolean prefixed,
    Map<String, String> environment) {
  public HostPlan with(RankCommand other) {
    return new HostPlan(other, ranks, size, coresPerRank, prefixed, environment);
  }
}
