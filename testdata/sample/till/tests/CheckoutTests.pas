unit CheckoutTests;

interface

uses
  DUnitX.TestFramework;

type
  [TestFixture]
  TSaleTests = class
  public
    [Test]
    procedure LargeSaleNeedsPin;
  end;

implementation

uses
  Checkout;

procedure TSaleTests.LargeSaleNeedsPin;
var
  Sale: TSale;
begin
  Sale := TSale.Create;
  try
    Sale.Add(90000);
    Assert.IsTrue(Sale.NeedsPin);
  finally
    Sale.Free;
  end;
end;

end.
