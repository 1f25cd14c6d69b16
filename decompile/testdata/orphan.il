// Refers to an assembly that is nowhere, and has names that are not safe as paths.
.assembly extern mscorlib {}
.assembly extern Absent {}
.assembly orphan {}

.class extern forwarder Parts.Moved`2 { .assembly extern Absent }

.class public Orphan extends [Absent]Parts.Widget
{
  .method public instance int32 Use()
  {
    ldarg.0  ldc.i4.2  call instance void [Absent]Parts.Widget::Draw(valuetype [Absent]Parts.Mode)
    ldarg.0  callvirt instance int32 [Absent]Parts.Widget::get_Size()
    ldnull  call int32 [Absent]Parts.Widget::Count<string>(!!0)
    add  ret
  }
}
.class public orphan {}
.class public con {}
.class public '../../.escape' {}
