<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Rules that find faults. White space and line breaks are the formatter's business. -->
<module name="Checker">
  <property name="charset" value="UTF-8"/>
  <module name="FileLength"><property name="max" value="500"/></module>
  <!-- The formatter does not wrap comments. -->
  <module name="LineLength"><property name="max" value="120"/></module>

  <module name="TreeWalker">
    <!-- Mistakes that compile -->
    <module name="CovariantEquals"/>
    <module name="EqualsHashCode"/>
    <module name="StringLiteralEquality"/>
    <module name="FallThrough"/>
    <module name="DefaultComesLast"/>
    <module name="EmptyStatement"/>
    <module name="NoFinalizer"/>
    <module name="NoClone"/>
    <module name="OneStatementPerLine"/>
    <module name="UpperEll"/>
    <module name="AvoidDoubleBraceInitialization"/>
    <module name="EmptyCatchBlock"/>
    <module name="EmptyBlock"><property name="option" value="text"/></module>
    <module name="NeedBraces"><property name="allowSingleLineStatement" value="true"/></module>

    <!-- Code that does nothing -->
    <module name="UnusedLocalVariable"/>
    <module name="UnusedImports"/>
    <module name="RedundantImport"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="UnnecessarySemicolonAfterTypeMemberDeclaration"/>
    <module name="UnnecessarySemicolonInTryWithResources"/>

    <!-- Names and layout -->
    <module name="AvoidStarImport"/>
    <module name="IllegalImport"><property name="illegalPkgs" value="sun,jdk.internal"/></module>
    <module name="ModifierOrder"/>
    <module name="ArrayTypeStyle"/>
    <module name="OneTopLevelClass"/>
    <module name="OuterTypeFilename"/>
    <module name="PackageDeclaration"/>
    <module name="PackageName"/>
    <module name="TypeName"/>
    <module name="MethodName"/>
    <module name="MemberName"/>
    <module name="ParameterName"/>
    <module name="LocalVariableName"/>
    <module name="LambdaParameterName"/>
    <module name="RecordComponentName"/>
    <module name="MissingOverride"/>
    <module name="InvalidJavadocPosition"/>
    <module name="TodoComment"><property name="format" value="\b(TODO|FIXME|XXX)\b"/></module>
    <module name="MethodLength"><property name="max" value="100"/></module>
    <module name="NestedIfDepth"><property name="max" value="3"/></module>
    <module name="NestedTryDepth"><property name="max" value="2"/></module>
  </module>
</module>
