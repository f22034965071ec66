package io.jfabric.spawn;

/**
 * What a spawned rank is told, as its {@link io.jfabric.Job#local} instance.
 *
 * @param appNumber the index of its command
 * @param parent the text that was given to {@link Spawner#start}; empty if nobody spawned the rank
 */
public record Origin(int appNumber, String parent) {
  public static final Origin NONE = new Origin(0, "");
}
