package io.jfabric.mpi.data;

/** The predefined operators. */
public enum Operator {
  MAX,
  MIN,
  SUM,
  PROD,
  LAND,
  BAND,
  LOR,
  BOR,
  LXOR,
  BXOR,
  MINLOC,
  MAXLOC,
  REPLACE,
  NO_OP;

  /** Whether the standard defines the operator on the element. */
  public boolean appliesTo(Element element) {
    return switch (this) {
      case MAX, MIN -> !element.isPair() && !element.isComplex();
      case SUM, PROD -> !element.isPair();
      case LAND, BAND, LOR, BOR, LXOR, BXOR -> element.isInteger();
      case MINLOC, MAXLOC -> element.isPair();
      case REPLACE, NO_OP -> true;
    };
  }

  /** Whether only windows take it. */
  public boolean isOneSidedOnly() {
    return this == REPLACE || this == NO_OP;
  }
}
