package io.jfabric.launch.load;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Signature;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.LocalVariable;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import org.junit.jupiter.api.Test;

class RewriterTest {
  @Test
  void aVariableThatIsDescribedButNeverSetLeavesAValidClass() throws Exception {
    byte[] original =
        ClassFile.of()
            .build(
                ClassDesc.of(getClass().getPackageName(), "Exits"),
                type ->
                    type.withMethodBody(
                        "exit",
                        MethodTypeDesc.of(CD_void, CD_long),
                        ClassFile.ACC_PUBLIC,
                        RewriterTest::exitWithAnUnsetVariable));

    byte[] rewritten =
        new Rewriter(getClass().getClassLoader(), false, _ -> false).rewrite(original);

    assertThat(rewritten).isNotEqualTo(original);
    MethodHandles.lookup().defineHiddenClass(rewritten, true);
    assertThat(ClassFile.of().parse(rewritten).methods().getFirst().code().orElseThrow())
        .filteredOn(LocalVariable.class::isInstance)
        .map(variable -> ((LocalVariable) variable).name().stringValue())
        .containsExactly("parameter", "set");
  }

  private static void exitWithAnUnsetVariable(CodeBuilder code) {
    int set = code.allocateLocal(TypeKind.LONG);
    int unset = code.allocateLocal(TypeKind.REFERENCE);
    code.localVariable(1, "parameter", CD_long, code.startLabel(), code.endLabel())
        .localVariable(set, "set", CD_long, code.startLabel(), code.endLabel())
        .localVariable(unset, "unset", CD_Object, code.startLabel(), code.endLabel())
        .localVariableType(
            unset, "unset", Signature.of(CD_Object), code.startLabel(), code.endLabel())
        .lconst_0()
        .lstore(set)
        .iconst_0()
        .invokestatic(ClassDesc.of("java.lang.System"), "exit", MethodTypeDesc.of(CD_void, CD_int))
        .return_();
  }
}
