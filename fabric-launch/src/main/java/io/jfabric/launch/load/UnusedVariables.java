package io.jfabric.launch.load;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.LocalVariable;
import java.lang.classfile.instruction.LocalVariableType;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.constant.ClassDesc;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.List;

/**
 * Drops a method's debugging entries for variables above its last one in use, which Clojure's
 * compiler writes. A rewritten method gets only the slots that it uses, and the JVM refuses an
 * entry beyond those.
 */
final class UnusedVariables implements CodeTransform {
  private final List<LocalVariable> variables = new ArrayList<>();
  private final List<LocalVariableType> signatures = new ArrayList<>();
  private int usedSlots;

  UnusedVariables(MethodModel method) {
    usedSlots = method.flags().has(AccessFlag.STATIC) ? 0 : 1;
    for (ClassDesc parameter : method.methodTypeSymbol().parameterList()) {
      usedSlots += TypeKind.from(parameter).slotSize();
    }
  }

  @Override
  public void accept(CodeBuilder code, CodeElement element) {
    switch (element) {
      case LocalVariable variable -> variables.add(variable);
      case LocalVariableType signature -> signatures.add(signature);
      case StoreInstruction store -> {
        usedSlots = Math.max(usedSlots, store.slot() + store.typeKind().slotSize());
        code.with(store);
      }
      default -> code.with(element);
    }
  }

  @Override
  public void atEnd(CodeBuilder code) {
    for (LocalVariable variable : variables) {
      if (variable.slot() + TypeKind.from(variable.typeSymbol()).slotSize() <= usedSlots) {
        code.with(variable);
      }
    }
    for (LocalVariableType signature : signatures) {
      if (signature.slot() < usedSlots) {
        code.with(signature);
      }
    }
  }
}
