// Lungs obscured by overlying object or structure
// definition: An object or a part of the body hides some of the lung.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'lungs_obscured'})
RETURN f.id AS finding
