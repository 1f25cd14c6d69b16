' Each section is a program of its own.
Imports System, System.Collections.Generic, System.Linq, Microsoft.VisualBasic
' --- late binding
Class Duck
    Public Property Size As Integer = 2
    Default Public ReadOnly Property Item(i As Integer) As Integer
        Get
            Return i
        End Get
    End Property
    Public Function Quack(Optional loud As Integer = 0) As String
        Return "q" & loud
    End Function
End Class
Module P
    Sub Main()
        Dim d As Object = New Duck
        d.size = 5
        Console.WriteLine(d.QUACK(loud:=1) & d.Size & d(3) & CallByName(d, "Size", CallType.Get))
    End Sub
End Module
' --- conversions
Class Money
    Public Shared Operator +(m As Money, i As Integer) As Integer
        Return 7
    End Operator
End Class
Class Plain
End Class
Enum Colour
    Red
End Enum
Module P
    Sub Main()
        Dim m As Object = New Money, o As Object = New Plain
        Console.WriteLine((m + 1) & TypeName(o) & Colour.Red.ToString())
        Try
            Console.WriteLine(CDate(o))
        Catch e As InvalidCastException
            Console.WriteLine(e.Message)
        End Try
    End Sub
End Module
' --- events and anonymous types
Class Bell
    Public Event SecretRang(times As Integer)
    Public Sub SecretRing()
        Static count As Integer = 1
        count += 1
        RaiseEvent SecretRang(count)
    End Sub
End Class
Module P
    WithEvents Door As New Bell
    Sub SecretHear(times As Integer) Handles Door.SecretRang
        Console.WriteLine(New With {Key .Times = times})
    End Sub
    Sub Main()
        Door.SecretRing()
    End Sub
End Module
' --- errors
Class Oops
    Inherits Exception
End Class
Module P
    Sub Main()
        On Error Resume Next
        Throw New Oops
        Console.WriteLine(Err.Description)
    End Sub
End Module
' --- searched trace
Module P
    Sub Main()
        Try
            Throw New Exception
        Catch e As Exception
            Console.WriteLine(InStr(e.StackTrace, "Main") > 0)
        End Try
    End Sub
End Module
' --- collection
Enum Colour
    Red
End Enum
Module P
    Sub Main()
        Dim all As New Collection
        all.Add(Colour.Red)
        Console.WriteLine(all(1).GetType().Name)
    End Sub
End Module
' --- on error
Class Refused
    Inherits Exception
End Class
Module P
    Sub SecretFail()
        Throw New Refused
    End Sub
    Sub Main()
        On Error Resume Next
        SecretFail()
        Console.WriteLine(Err.Description)
    End Sub
End Module
' --- message of a derived exception
Enum K
    Alpha
    Beta
End Enum
Module P
    Sub Main()
        Try
            Dim d As New Dictionary(Of K, Integer) From {{K.Beta, 1}, {K.Beta, 2}}
        Catch e As ArgumentException
            Console.WriteLine(e.Message)
        End Try
    End Sub
End Module
' --- message of an aggregate
Class Oops
    Inherits Exception
End Class
Module P
    Sub Main()
        Try
            Threading.Tasks.Task.Run(Sub() Throw New Oops).Wait()
        Catch e As AggregateException
            Console.WriteLine(e.Message)
        End Try
    End Sub
End Module
