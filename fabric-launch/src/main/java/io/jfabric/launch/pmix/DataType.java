package io.jfabric.launch.pmix;

/** The type codes of PMIx that this client uses. */
final class DataType {
  static final int BOOL = 1;
  static final int STRING = 3;
  static final int UINT32 = 14;
  static final int UINT64 = 15;

  private DataType() {}
}
