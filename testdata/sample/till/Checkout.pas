unit Checkout;

interface

type
  TSale = class
  private
    FCents: Int64;
  public
    procedure Add(Cents: Int64);
    /// Whether the customer must enter a PIN.
    function NeedsPin: Boolean;
    property Cents: Int64 read FCents;
  end;

implementation

uses
  RiskApi;

procedure TSale.Add(Cents: Int64);
begin
  Inc(FCents, Cents);
end;

function TSale.NeedsPin: Boolean;
begin
  Result := RiskScore(FCents, 0) > 10;
end;

end.
