module Shop
open Microsoft.FSharp.Reflection

type Shape = Circle of radius: float | Square of side: float | Dot
type Order = { Id: int; Shapes: Shape list; Note: string option }
type Colour = Red = 0 | Green = 1
exception Refused of code: int
type Counter() =
    member val Count = 2 with get, set
type IArea =
    abstract Area: unit -> float
type Money(cents: int) =
    member _.Cents = cents
    static member (+)(a: Money, b: Money) = Money(a.Cents + b.Cents)
    static member Zero = Money 0

let secretTwice x = x * 2
let quoted x = x + 1
[<ReflectedDefinition>]
let reflected x = x - 1

[<EntryPoint>]
let main _ =
    let order = { Id = secretTwice 1; Shapes = [ Circle 1.0; Dot ]; Note = Some "n" }
    printfn "%A %O %A" order (Square 2.0) Colour.Green
    printfn $"{Counter()} {{| A = 1 |}} %A{ {| Size = 3 |} }"
    printfn "%A" (FSharpType.GetUnionCases typeof<Shape> |> Array.map _.Name)
    printfn "%A" (FSharpType.GetRecordFields typeof<Order> |> Array.map _.Name)
    printfn "%s" (System.Text.Json.JsonSerializer.Serialize(Counter()))
    try raise (Refused 3) with e -> printfn "%s" e.Message
    printfn "%f" ({ new IArea with member _.Area() = 1.5 }.Area())
    printfn "%d" ([ Money 1; Money 2 ] |> List.sum).Cents
    printfn "%A" (async { return seq { for i in 1..3 -> i * i } } |> Async.RunSynchronously)
    printfn "%A" <@ quoted 1 + Counter().Count @>
    match <@ reflected 1 @> with
    | Quotations.Patterns.Call(_, Quotations.DerivedPatterns.MethodWithReflectedDefinition body, _) -> printfn "%A" body
    | _ -> printfn "no definition"
    0
