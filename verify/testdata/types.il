.class interface abstract IShape { .method public abstract virtual instance int32 Area() {} .method public static abstract virtual int32 Sides() {} }
.class interface abstract INamed { .method public virtual instance string Name() { ldstr "" ret } }
.class Shapeless implements IShape { .method public virtual instance int32 Area() { ldc.i4.0 ret } } // invalid InterfaceMethodNotImplemented
.class Defaulted implements INamed {}
.class abstract Animal { .method public abstract virtual instance object Young() {} .method public final virtual instance void Eat() { ret } .field private int32 secret .field family int32 kin }
.class Idle extends Animal {} // invalid AbstractMethodNotImplemented
.class Cat extends Animal { .method public newslot virtual instance string Kitten() { .override method instance object Animal::Young() ldstr "" ret } }
.class Cow extends Animal { .method public newslot virtual instance int32 Calf() { .override method instance object Animal::Young() ldc.i4.0 ret } } // invalid BadOverride
.class abstract Picky extends Animal {
  .method public virtual instance void Eat() { ret } // invalid BadOverride
  .method private virtual instance object Young() { ldnull ret } // invalid BadOverride
  .method instance int32 Pry() { ldarg.0 ldfld int32 Animal::secret ret } // invalid FieldAccess
  .method instance int32 Own() { ldarg.0 ldfld int32 Animal::kin ret }
  .method instance int32 Cousin(class Cat c) { ldarg.1 ldfld int32 Animal::kin ret } // unverifiable FieldAccess
}
.class Sub extends [mscorlib]System.String {} // invalid BadInheritance
.class Ouroboros extends Ouroboros {} // invalid BadInheritance
.class interface abstract IEndless`1<T> implements class IEndless`1<class IEndless`1<!T>> {} // invalid BadInheritance
.class sequential sealed Matryoshka`1<T> extends [mscorlib]System.ValueType { .field valuetype Matryoshka`1<valuetype Matryoshka`1<!T>> inner } // invalid BadLayout
.class explicit Forger { .field [0] object o .field [0] int64 bits } // invalid BadLayout
.class explicit Punner { .field [0] object o .field [0] string s } // unverifiable OverlappedReferences
.class sealed TwoFaced extends [mscorlib]System.MulticastDelegate { // invalid BadMethod
  .method public virtual instance void Invoke(string s) runtime {}
  .method public virtual instance void Invoke(int64 bits) runtime {}
}
.class Hoarder { .field int32& r } // invalid BadLayout
.class interface abstract ISource`1<+T> { .method public abstract virtual instance void Take(!T t) {} } // invalid BadVariance
.class Circle`2<(!U) T, (!T) U> {} // invalid BadConstraint, invalid BadConstraint
.class Holder`1<class T> {}
.class Misfit extends class Holder`1<int32> {} // invalid UnsatisfiedConstraint
.class Calls {
  .method static int32 Sides<(IShape) T>() { constrained. !!T call int32 IShape::Sides() ret }
  .method static int32 Any<T>() { constrained. !!T call int32 IShape::Sides() ret } // invalid ConstrainedTypeNoInterfaceImpl
  .method static int32 None() { call int32 IShape::Sides() ret } // invalid CallAbstract
  .method static int32 Wrong() { call int32 Calls::Sides<string>() ret } // invalid UnsatisfiedMethodInst
}
.class Nothing { .field void x } // invalid BadMetadata
.class Arity { .field class [System.Runtime]System.Collections.Generic.IList`1<int32, int32> x } // invalid BadMetadata
.class interface Undeclared { .method public abstract virtual void M(!!0 x) {} } // invalid BadMetadata
.class AsClass { .field class [System.Runtime]System.Nullable`1<int32> x } // invalid BadMetadata
.class AsParameter { .method static void M(int32 n, class [System.Runtime]System.DateTime x) { ret } } // invalid BadMetadata
.class AsStruct { .method static void M() { .locals init (int32 n, valuetype [System.Runtime]System.Exception e) ret } } // invalid BadMetadata
.class Returning { .method int32 .ctor() { ldnull throw } } // invalid CtorSig
.class Valueless { .field static literal int32 x } // unverifiable MissingConstant
.class Imported { .method static pinvokeimpl("c") void M<T>() {} } // invalid BadMetadata
