program Till;

{$APPTYPE CONSOLE}

uses
  Checkout in 'Checkout.pas',
  RiskApi in 'RiskApi.pas';

var
  Sale: TSale;
begin
  Sale := TSale.Create;
  try
    Sale.Add(1250);
    WriteLn(Sale.NeedsPin);
  finally
    Sale.Free;
  end;
end.
