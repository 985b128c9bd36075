package io.podstall.release;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** The classes and members that a program can compile and link against, a line for each. */
final class JavaSurface {
    private JavaSurface() {}

    static Stream<Class<?>> types() {
        return new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests()).importPackages("io.podstall").stream()
                        .<Class<?>>map(JavaClass::reflect)
                        .filter(JavaSurface::isOffered);
    }

    static Stream<String> lines() {
        return types().flatMap(type -> Stream.concat(
                Stream.concat(
                        Stream.of(line(type)),
                        supertypes(type).map(parent -> line(type) + " is " + shortened(parent.getTypeName()))),
                members(type).map(JavaSurface::line)));
    }

    static String line(Class<?> type) {
        return "type " + shortened(type.getName());
    }

    private static Stream<Type> supertypes(Class<?> type) {
        return Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(parent -> !List.of(Object.class, Record.class).contains(parent) && !type.isEnum());
    }

    static Stream<Member> members(Class<?> type) {
        return Stream.of(type.getDeclaredConstructors(), type.getDeclaredMethods(), type.getDeclaredFields())
                .<Member>flatMap(Stream::of)
                .filter(member -> isVisible(member.getModifiers())
                        && !member.isSynthetic()
                        && !isInternal((AnnotatedElement) member))
                .filter(member -> !Set.of("equals", "hashCode", "toString").contains(member.getName())
                        && !(type.isEnum() && member.getName().startsWith("value")));
    }

    static String line(Member member) {
        String signature = member instanceof Field field
                ? field.toGenericString() + valueOf(field)
                : ((Executable) member).toGenericString();
        return "member " + shortened(signature.replaceAll("\\b(public|final|synchronized|abstract|default) ", ""));
    }

    /** What a record or an enum gains by a new component or constant. */
    static boolean comesWithAnAddition(Member member) {
        Class<?> owner = member.getDeclaringClass();
        return (member instanceof Field field && field.isEnumConstant())
                || (owner.isRecord()
                        && (member instanceof Constructor
                                || Stream.of(owner.getRecordComponents())
                                        .anyMatch(component ->
                                                component.getAccessor().equals(member))));
    }

    static boolean mustBeImplemented(Method method) {
        return Modifier.isAbstract(method.getModifiers())
                && !method.getDeclaringClass().isSealed();
    }

    /** Constants are compiled into their callers, and an enum's label is what JSON and metrics show. */
    private static String valueOf(Field field) {
        try {
            boolean constant = Modifier.isStatic(field.getModifiers())
                    && (field.isEnumConstant()
                            || field.getType() == String.class
                            || field.getType().isPrimitive());
            return constant ? " = \"" + field.get(null) + '"' : "";
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    private static boolean isOffered(Class<?> type) {
        return type == null
                || (isVisible(type.getModifiers())
                        && !isInternal(type)
                        && !isInternal(type.getPackage())
                        && isOffered(type.getEnclosingClass()));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static boolean isInternal(AnnotatedElement element) {
        API api = element.getAnnotation(API.class);
        return api != null && api.status() == API.Status.INTERNAL;
    }

    private static String shortened(String names) {
        return names.replaceAll("io\\.podstall\\.|java\\.(lang|time|util(\\.function)?)\\.", "");
    }
}
