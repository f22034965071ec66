package io.jfabric.mpi.file;

import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.engine.Failure;

/**
 * What a rank sees of a file: a filetype, repeated without end from a displacement. A position
 * counts the bytes of data in the view, and an offset those of the file. Immutable.
 */
final class FileLayout {
  private final Representation representation;
  private final long etypeBytes;
  private final long displacement;
  private final Runs tile;
  private final long tileBytes;
  private final long tileExtent;

  /** For each group of the tile, its position. */
  private final long[] positions;

  /** For each group of the tile, the highest end of it and those before it. */
  private final long[] reaches;

  private final boolean ascending;

  private FileLayout(
      Representation representation, long etypeBytes, long displacement, Runs tile, long extent) {
    this.representation = representation;
    this.etypeBytes = etypeBytes;
    this.displacement = displacement;
    this.tile = tile;
    tileExtent = extent;
    positions = new long[tile.groups()];
    reaches = new long[tile.groups()];
    long bytes = 0;
    long reach = 0;
    boolean inOrder = true;
    for (int group = 0; group < tile.groups(); group++) {
      inOrder &= tile.start(group) >= reach;
      reach = Math.max(reach, tile.end(group));
      positions[group] = bytes;
      reaches[group] = reach;
      bytes += tile.length(group) * tile.count(group);
    }
    tileBytes = bytes;
    ascending = inOrder && (bytes == 0 || reach <= extent + tile.start(0));
  }

  /** The view of a file that has just been opened. */
  static FileLayout allBytes() {
    Runs tile = new Runs();
    tile.add(0, 1);
    return new FileLayout(Representation.NATIVE, 1, 0, tile, 1);
  }

  static FileLayout of(
      long displacement, TypeMap etype, TypeMap filetype, Representation representation)
      throws FileException {
    if (displacement < 0) {
      throw new FileException(
          Failure.Kind.ARGUMENT, "the displacement is " + displacement + " but must be 0 or more");
    }
    if (etype.size() == 0 || filetype.size() % etype.size() != 0) {
      throw new FileException(
          Failure.Kind.DATATYPE,
          "the filetype has "
              + filetype.size()
              + " bytes but must be made of whole etypes, which have "
              + etype.size());
    }
    if (filetype.size() > 0 && (filetype.trueLowerBound() < 0 || filetype.extent() <= 0)) {
      throw new FileException(
          Failure.Kind.DATATYPE,
          "the filetype starts at byte "
              + filetype.trueLowerBound()
              + " and has an extent of "
              + filetype.extent()
              + "; the first must be 0 or more, and the second 1 or more");
    }
    Runs tile = new Runs();
    filetype.walk(
        0,
        1,
        (offset, length) -> {
          tile.add(representation.offsetInFile(filetype, offset), length);
          return true;
        });
    long extent = representation.offsetInFile(filetype, filetype.extent());
    return new FileLayout(representation, etype.size(), displacement, tile, extent);
  }

  FileLayout withDisplacement(long offset) {
    return new FileLayout(representation, etypeBytes, offset, tile, tileExtent);
  }

  Representation representation() {
    return representation;
  }

  long displacement() {
    return displacement;
  }

  long etypeBytes() {
    return etypeBytes;
  }

  boolean isEmpty() {
    return tileBytes == 0;
  }

  /** Whether offsets rise with positions. Only then is a range of the file a range of the data. */
  boolean isAscending() {
    return ascending;
  }

  /** The position of so many etypes, which is checked. */
  long positionOf(long etypes) throws FileException {
    if (etypes < 0 || etypes > Long.MAX_VALUE / etypeBytes) {
      throw new FileException(
          Failure.Kind.ARGUMENT,
          "the offset is " + etypes + " but must be from 0 to " + Long.MAX_VALUE / etypeBytes);
    }
    checkReach(etypes * etypeBytes, 0);
    return etypes * etypeBytes;
  }

  /** Checks that so many bytes from a position have offsets. */
  void checkReach(long position, long bytes) throws FileException {
    if (isEmpty()) {
      return;
    }
    long tiles = (Long.MAX_VALUE - displacement - reaches[reaches.length - 1]) / tileExtent;
    if (position + bytes < 0 || (position + bytes) / tileBytes > tiles) {
      throw new FileException(
          Failure.Kind.ARGUMENT,
          bytes
              + " bytes at offset "
              + position / etypeBytes
              + " of the view lie beyond 2^63 bytes, the largest size of a file");
    }
  }

  long offsetOf(long position) {
    if (isEmpty()) {
      return displacement;
    }
    int group = groupAt(position % tileBytes);
    long within = position % tileBytes - positions[group];
    return displacement
        + position / tileBytes * tileExtent
        + tile.start(group)
        + within / tile.length(group) * tile.stride(group)
        + within % tile.length(group);
  }

  /** The first position whose offset is not below one. */
  long positionAt(long offset) {
    if (isEmpty() || offset <= displacement) {
      return 0;
    }
    long tiles =
        Math.max(
            0, Math.floorDiv(offset - displacement - reaches[reaches.length - 1], tileExtent) + 1);
    long inTile = offset - displacement - tiles * tileExtent;
    int group = firstAbove(reaches, inTile);
    long within = Math.max(0, inTile - tile.start(group));
    return tiles * tileBytes
        + positions[group]
        + within / tile.stride(group) * tile.length(group)
        + Math.min(within % tile.stride(group), tile.length(group));
  }

  /** How many bytes from a position lie within a file of some size. */
  long bytesWithin(long position, long bytes, long fileBytes) {
    return Math.clamp(positionAt(fileBytes) - position, 0, bytes);
  }

  /** The runs of the data from one position up to another. */
  Runs runs(long from, long to) {
    Runs runs = new Runs();
    if (from == to) {
      return runs;
    }
    if (tile.groups() == 1 && ascending) {
      long stride = tile.count(0) == 1 ? tileExtent : tile.stride(0);
      if (stride * tile.count(0) == tileExtent) {
        runs.addPart(displacement + tile.start(0), tile.length(0), stride, from, to);
        return runs;
      }
    }
    long tileOffset = displacement + from / tileBytes * tileExtent;
    int group = groupAt(from % tileBytes);
    long skipped = from % tileBytes - positions[group];
    for (long left = to - from; left > 0; skipped = 0) {
      long taken = Math.min(left, tile.length(group) * tile.count(group) - skipped);
      runs.addPart(
          tileOffset + tile.start(group),
          tile.length(group),
          tile.stride(group),
          skipped,
          skipped + taken);
      left -= taken;
      if (++group == tile.groups()) {
        group = 0;
        tileOffset += tileExtent;
      }
    }
    return runs;
  }

  private int groupAt(long positionInTile) {
    return firstAbove(positions, positionInTile) - 1;
  }

  private static int firstAbove(long[] sorted, long value) {
    int low = 0;
    for (int high = sorted.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (sorted[middle] > value) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
